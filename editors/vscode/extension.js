// Starts `rulesrun lsp`, and offers two of rulesrun's commands. All else is the server's work.

const { execFile } = require("node:child_process");
const { existsSync } = require("node:fs");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { check, openTable, stopAll } = require("./commands.js");

const SETTING = "rulesrun.path";
const IN_VENV = process.platform === "win32" ? ".venv/Scripts/rulesrun.exe" : ".venv/bin/rulesrun";
const DOCUMENTS = [
  { scheme: "file", language: "yaml" },
  { scheme: "untitled", language: "yaml" },
  { scheme: "file", pattern: "**/*.{po,csv,tsv}" },
];

/** @type {LanguageClient | undefined} */
let client;

/**
 * The rulesrun program, or nothing once the user has been told that it does not run.
 * @returns {Promise<string | undefined>}
 */
async function findProgram() {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const near = folders.map((folder) => path.join(folder.uri.fsPath, IN_VENV)).find(existsSync);
  const program = vscode.workspace.getConfiguration().get(SETTING, "").trim() || near || "rulesrun";
  try {
    await promisify(execFile)(program, ["lsp", "--help"]);
    return program;
  } catch {
    const message = `"${program}" cannot be started. Install rulesrun, and say where it is.`;
    // Over SSH, in WSL and in a browser, a path is not among the user's own settings.
    const page = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
    vscode.window.showErrorMessage(message, "Set the Path").then((chosen) => {
      if (chosen) vscode.commands.executeCommand(`workbench.action.${page}`, { query: SETTING });
    });
    return undefined;
  }
}

async function startServer() {
  await deactivate();
  const command = await findProgram();
  if (!command) return;
  const options = { documentSelector: DOCUMENTS };
  client = new LanguageClient("rulesrun", { command, args: ["lsp"] }, options);
  await client.start();
}

/**
 * A command for the file in front. It first saves all files, since a game may read any of them.
 * @param {string} name
 * @param {(program: string, file: string) => unknown} run
 */
function register(name, run) {
  return vscode.commands.registerCommand(name, async () => {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.uri.scheme !== "file") {
      vscode.window.showInformationMessage("Open a saved rule file first.");
      return;
    }
    await vscode.workspace.saveAll();
    const program = await findProgram();
    if (program) await run(program, document.fileName);
  });
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  let started = startServer();
  context.subscriptions.push(
    register("rulesrun.check", check),
    register("rulesrun.openTable", openTable),
    { dispose: stopAll },
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SETTING)) started = started.then(startServer, startServer);
    }),
  );
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

module.exports = { activate, deactivate };
