// Keeps the socket open, and hands each message to the form or the table.
// Keys travel after the `#` of a link, which a browser never sends in a request.

import { showChange } from "./designer.js";
import { html } from "./dom.js";
import { Form } from "./form.js";
import { say, showMistake, toast } from "./page.js";
import { Table } from "./table.js";

const app = document.getElementById("app");
const linked = (name) => new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
let socket, form, table;
let isHost = false;
let language = "";
let isLost = false; // the table that the address names
let failures = 0;
let silence = 0; // seconds since the server was last heard

const STALLED_AFTER = 3;
const GIVEN_UP_AFTER = 8;

function send(type, values = {}) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...values }));
}

/** The host's key leaves the address bar at once, so that it is not shared by accident. */
function hostKey() {
  if (linked("host")) {
    localStorage.setItem("host", linked("host"));
    history.replaceState(null, "", location.pathname);
  }
  return localStorage.getItem("host") ?? "";
}

function hello() {
  if (linked("host")) language = "";
  send("hello", { language: linked("lang") || language, host: hostKey(), key: linked("key") });
}

async function openRecord(file) {
  const request = { method: "POST", body: file, headers: { Authorization: `Bearer ${hostKey()}` } };
  try {
    const address = `records?${new URLSearchParams({ language })}`;
    const { key, error, detail } = await (await fetch(address, request)).json();
    if (key) handlers.opened({ key });
    else toast(error, { bad: true, detail });
  } catch {
    toast(say("offline"), { bad: true });
  }
}

/** The last move has had its answer, though no frame came of it. */
function answered() {
  if (table) table.choosing.unanswered = false;
}

function complain({ text, detail }) {
  answered();
  toast(text, { bad: true, detail });
}

const handlers = {
  beat: () => send("beat"),
  hello({ host, seated, lost }) {
    [isHost, isLost] = [host, lost];
    showChange();
    table?.close();
    table = null;
    if (seated) form = null;
    if (failures) toast("");
    failures = 0;
  },
  form(offer) {
    form ??= new Form(app, send, openRecord);
    const chosen = linked("lang") || (language && language !== offer.language);
    language = offer.language;
    form.show(offer);
    if (linked("key")) toast(say(isLost ? "lost" : "gone"), { bad: isLost, stay: isLost });
    history.replaceState(null, "", chosen ? `#lang=${language}` : location.pathname);
  },
  reloaded: () => form?.ask(),
  opened: ({ key }) => (location.hash = `key=${key}`),
  table(scene) {
    language = scene.language;
    table?.close();
    table = new Table(app, scene, send, isHost);
  },
  frame(frame) {
    table.show(frame);
    showChange(frame.changed, table.scene.owner && (() => send("accept")));
  },
  picks: (answer) => table?.choosing.goOn(answer),
  code: (answer) => table?.panels.forEach(({ invitation }) => invitation?.draw(answer)),
  record({ text }) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    html("a", {
      href,
      download: `${document.title.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`,
    }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
  mistake({ text }) {
    answered();
    showMistake(text);
  },
  notice: ({ text }) => toast(text),
  refused: complain,
  error: complain,
};

function connect() {
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  silence = 0;
  socket.onopen = () => {
    send("beat");
    hello();
  };
  socket.onmessage = ({ data }) => {
    if (silence >= STALLED_AFTER) toast("");
    silence = 0;
    const message = JSON.parse(data);
    handlers[message.type](message);
  };
  socket.onclose = reconnect;
}

function reconnect() {
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  toast(say("offline"), { bad: true, stay: true });
  setTimeout(connect, Math.min(2000, 250 * 2 ** failures++));
}

/** A connection that stalls does not close, but the server's beats stop. */
function listen() {
  if (!socket.onclose) return;
  silence += 1;
  if (silence >= GIVEN_UP_AFTER) reconnect();
  else if (silence >= STALLED_AFTER) toast(say("offline"), { bad: true, stay: true });
}

addEventListener("hashchange", hello);
setInterval(listen, 1000);
connect();
