-- Put this file in Neovim's `plugin` folder, such as ~/.config/nvim/plugin/.

local client

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = { "*.rhai", "*.glsl" },
  callback = function(event)
    -- A GLSL file joins only once a script is open, so that its unsaved text counts.
    if event.file:match("%.rhai$") then
      local start = vim.lsp.start or vim.lsp.start_client
      client = client or start({ name = "sparkloom", cmd = { "sparkloom", "lsp" } })
      vim.bo[event.buf].filetype = "rhai"
      vim.bo[event.buf].commentstring = "// %s"
      vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
      vim.keymap.set("n", "K", vim.lsp.buf.hover, { buffer = event.buf })
      vim.keymap.set("n", "gd", vim.lsp.buf.definition, { buffer = event.buf })
      vim.keymap.set("n", "gra", vim.lsp.buf.code_action, { buffer = event.buf })
    end
    if client then
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
