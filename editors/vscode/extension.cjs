// Starts `sparkloom lsp` for scripts.

const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

/** @param {vscode.ExtensionContext} context */
exports.activate = async (context) => {
  const command = vscode.workspace.getConfiguration('sparkloom').get('path', 'sparkloom');
  const client = new LanguageClient(
    'Sparkloom',
    { command, args: ['lsp'] },
    {
      documentSelector: [{ language: 'sparkloom' }, { pattern: '**/*.glsl' }],
      synchronize: {
        fileEvents: vscode.workspace.createFileSystemWatcher('**/*.{rhai,glsl,png,jpg,jpeg,webp,obj,gltf,glb}'),
      },
    },
  );
  context.subscriptions.push(client);
  await client.start();
};
