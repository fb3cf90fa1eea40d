// Keeps the socket open, and hands each message to the form or the table.
// Keys travel after the `#` of a link, which a browser never sends in a request.

import { html } from "./dom.js";
import { Form } from "./form.js";
import { say, showMistake, toast } from "./page.js";
import { Table } from "./table.js";

const app = document.getElementById("app");
const linked = (name) => new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
let socket, form, table;
let isHost = false;
let language = "";
let failures = 0;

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
  hello({ host, seated }) {
    isHost = host;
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
    if (linked("key")) toast(say("gone"));
    history.replaceState(null, "", chosen ? `#lang=${language}` : location.pathname);
  },
  reloaded: () => form?.ask(),
  opened: ({ key }) => (location.hash = `key=${key}`),
  table(scene) {
    language = scene.language;
    table?.close();
    table = new Table(app, scene, send, isHost);
  },
  frame: (frame) => table.show(frame),
  picks: (answer) => table?.choosing.goOn(answer),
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
  socket.onopen = hello;
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    handlers[message.type](message);
  };
  socket.onclose = () => {
    toast(say("offline"), { bad: true, stay: true });
    setTimeout(connect, Math.min(5000, 250 * 2 ** failures++));
  };
}

addEventListener("hashchange", hello);
connect();
