// Making elements. A string child becomes a text node, so no text is ever read as markup.

const content = JSON.parse(document.getElementById("content").textContent);
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en-US");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const dollars = (value) => `$${value.toFixed(2)}`;
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Commands, each a button that copies it. Where the browser refuses the clipboard, the command is left selected.
function copyable(commands) {
  const buttons = commands.map((command) => {
    const button = html("button", { title: "Copy" }, html("code", {}, command));
    button.addEventListener("click", () => {
      const copying = navigator.clipboard?.writeText(command) ?? Promise.reject();
      copying.then(() => button.classList.add("copied"), () => getSelection().selectAllChildren(button));
    });
    button.addEventListener("blur", () => button.classList.remove("copied"));
    return button;
  });
  return html("div", { class: "commands" }, ...buttons);
}
