// "Check" and "Open Table". Each runs rulesrun without a shell, and shows what it says in a terminal.

const { spawn } = require("node:child_process");
const path = require("node:path");
const { createInterface } = require("node:readline");
const vscode = require("vscode");

const CONTROL_C = "\x03";

/**
 * By their titles. Closing one stops its program.
 * @type {Map<string, vscode.Disposable>}
 */
const terminals = new Map();

/**
 * The host's link of each file that is being served, or none if it has mistakes.
 * @type {Map<string, Promise<string | undefined>>}
 */
const links = new Map();

/**
 * Settles when the program has ended.
 * @param {string} program
 * @param {string[]} words those before the file's name
 * @param {string} file
 * @param {(line: string) => string} shown what to show for a line of its standard output
 * @returns {Promise<void>}
 */
function run(program, words, file, shown = (line) => line) {
  const name = `${words[0]} ${vscode.workspace.asRelativePath(file)}`;
  const options = { cwd: path.dirname(file), env: { ...process.env, PYTHONUTF8: "1" } };
  const child = spawn(program, [...words, "--", path.basename(file)], options);
  const written = new vscode.EventEmitter();
  const close = () => void child.kill("SIGINT");
  const handleInput = (/** @type {string} */ keys) => keys === CONTROL_C && close();
  const opened = new Promise((open) => {
    const pty = { onDidWrite: written.event, open, close, handleInput };
    const terminal = vscode.window.createTerminal({ name, pty });
    terminals.get(name)?.dispose();
    terminals.set(name, vscode.Disposable.from(terminal, { dispose: close }));
    terminal.show(true);
  });
  // A terminal drops what it is given before it has opened.
  const say = (/** @type {string} */ line) => opened.then(() => written.fire(`${line}\r\n`));
  createInterface(child.stderr).on("line", say);
  createInterface(child.stdout).on("line", (line) => say(shown(line)));
  child.on("error", (problem) => say(problem.message));
  return new Promise((ended) => child.on("close", () => ended(void say("\r\n(ended)"))));
}

/**
 * @param {string} program
 * @param {string} file
 */
function check(program, file) {
  return run(program, ["check"], file);
}

/**
 * @param {string} program
 * @param {string} file
 */
async function openTable(program, file) {
  if (!links.has(file)) links.set(file, serve(program, file));
  const link = await links.get(file);
  if (!link) return;
  // An editor in a browser reaches the table by a proxy, whose address lacks the host's key.
  const own = vscode.Uri.parse(link);
  const isProxied = vscode.env.uiKind === vscode.UIKind.Web;
  const reached = isProxied ? await vscode.env.asExternalUri(own) : own;
  await vscode.env.openExternal(reached.with({ fragment: own.fragment }));
}

/**
 * @param {string} program
 * @param {string} file
 * @returns {Promise<string | undefined>}
 */
function serve(program, file) {
  return new Promise((resolve) => {
    run(program, ["serve", "--json", "--no-browser"], file, (line) => {
      const link = JSON.parse(line).host_url;
      resolve(link);
      return link ? `The table is at ${link}\r\nCtrl+C here closes it.` : line;
    }).then(() => {
      links.delete(file);
      resolve(undefined);
    });
  });
}

function stopAll() {
  terminals.forEach((each) => each.dispose());
}

module.exports = { check, openTable, stopAll };
