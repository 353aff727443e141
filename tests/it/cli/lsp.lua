-- Drives `sparkloom lsp` from Neovim, on a script that `lsp.rs` has written. It prints a line for each answer.

local function say(...)
  io.stdout:write(table.concat({ ... }, " "), "\n")
end

local function ask(method, line, character, extra)
  local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = line, character = character } }
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, vim.tbl_extend("force", params, extra or {}), 60000))
  return answer.result
end

local function wait_for(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), "no diagnostics came")
end

local function run()
  wait_for(1)
  local found = vim.diagnostic.get(0)[1]
  say("error", found.lnum, found.col, found.message:match("[^\n]*"))
  local sent = found.user_data.lsp.range and found.user_data.lsp or vim.lsp.diagnostic.get_line_diagnostics(0, found.lnum)[1]
  local action = ask("codeAction", 0, 0, { range = sent.range, context = { diagnostics = { sent } } })[1]
  vim.lsp.util.apply_workspace_edit(action.edit, "utf-16")
  wait_for(0)
  say("fixed", vim.fn.getline(2))

  say("hover", ask("hover", 1, 16).contents.value:match("m/s"))
  say("signature", ask("signatureHelp", 1, 24).signatures[1].label)
  say("definition", ask("definition", 1, 43).range.start.character)
  say("colour", ask("documentColor", 0, 0)[1].color.red)
  vim.fn.setline(3, 'emitter("b").blending("ad')
  say("completion", ask("completion", 2, 25).items[1].label)
end

local is_fine, failure = pcall(run)
if not is_fine then
  say(failure)
end
vim.cmd("qall!")
