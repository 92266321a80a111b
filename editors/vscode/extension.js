"use strict";
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("withy");
  client = new LanguageClient("withy", "Withy", { command: settings.get("path"), args: ["lsp"] }, {
    documentSelector: [{ language: "withy" }],
    initializationOptions: { proveOnSave: settings.get("proveOnSave") },
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/{*.wy,withy.project}") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
