-- Starts `withy lsp` for the first Withy buffer. One server serves them all.
local client

local function attach(event)
  vim.bo[event.buf].filetype = "withy"
  vim.bo[event.buf].commentstring = "// %s"
  client = client or vim.lsp.start_client({
    name = "withy",
    cmd = { "withy", "lsp" },
    root_dir = vim.fn.getcwd(),
    on_exit = function() client = nil end,
  })
  if client then vim.lsp.buf_attach_client(event.buf, client) end
end

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, { pattern = "*.wy", callback = attach })
