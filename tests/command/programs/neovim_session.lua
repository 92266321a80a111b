-- Drives Neovim's own client over main.wy, and prints what a person would have seen.
local function await(what, condition)
  assert(vim.wait(120000, condition, 10), "there was no " .. what)
end

local function show(text)
  io.stdout:write(text, "\n")
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function diagnose()
  await("diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
  local found = vim.diagnostic.get(0)[1]
  show(vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col))
  go_to("sied")
  vim.cmd("normal! cwside")
  await("end to the diagnostic", function() return #vim.diagnostic.get(0) == 0 end)
end

local function hover()
  go_to("area(side")
  vim.lsp.buf.hover()
  await("hover", function() return vim.b.lsp_floating_preview ~= nil end)
  local buffer = vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)
  show(table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n"))
end

local function rename()
  vim.lsp.buf.rename("surface")
  await("rename", function() return vim.fn.search("surface", "n") > 0 end)
  vim.cmd("silent wall")
end

local succeeded, problem = pcall(function()
  diagnose()
  hover()
  rename()
end)
if not succeeded then io.stderr:write(problem, "\n") end
vim.cmd(succeeded and "qall!" or "cquit")
