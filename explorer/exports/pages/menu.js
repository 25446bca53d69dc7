// Search the names in the menu, and open the way to the one that is picked.
const MOST_RESULTS = 50;
const form = document.querySelector("form");
const box = document.getElementById("search");
const status = document.getElementById("status");
const results = document.getElementById("results");
const rootName = document.querySelector("h1").textContent;

// These letters are no plain letter with an accent, so Unicode does not take them apart.
const TYPED_AS = {ø: "o", ł: "l", đ: "d", ħ: "h", ı: "i", ð: "d", þ: "th", æ: "ae", œ: "oe", ß: "ss"};
const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "")
  .replace(/[^\0-~]/g, (letter) => TYPED_AS[letter] ?? letter).replace(/[_\s]+/g, " ").trim();
const pages = [...document.querySelectorAll("h1, nav .name")]
  .filter((name) => !name.matches("#rest > li > details > summary > .name"))
  .map((name) => ({name, text: plain(name.textContent)}));

function branchesAbove(name) {
  const branches = [];
  for (let at = name.closest("li")?.parentElement; (at = at?.closest("details")); at = at.parentElement) {
    branches.unshift(at);
  }
  return branches;
}

function trailOf(name) {
  const headings = branchesAbove(name).map((branch) => branch.querySelector(".name").textContent);
  return (name.closest("#menu") ? [rootName, ...headings] : headings).join(" › ");
}

function reveal(name) {
  for (const branch of document.querySelectorAll("details[open]")) branch.open = false;
  for (const branch of branchesAbove(name)) branch.open = true;
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const target = name.closest("summary") ?? name.querySelector("a") ?? name;
  if (target === name) name.tabIndex = -1;
  target.setAttribute("aria-current", "location");
  results.replaceChildren();
  status.textContent = [trailOf(name), name.textContent].filter(Boolean).join(" › ");
  target.focus();
  target.scrollIntoView({block: "center"});
}

function result({name}) {
  const [item, button, title, trail] = ["li", "button", "b", "span"].map((tag) => document.createElement(tag));
  title.textContent = name.textContent;
  trail.textContent = trailOf(name);
  trail.className = "trail";
  button.type = "button";
  button.append(title, " ", trail);
  button.addEventListener("click", () => reveal(name));
  item.append(button);
  return item;
}

function search() {
  const wanted = plain(box.value);
  const words = wanted.split(" ");
  const rank = ({text}) => (text === wanted ? 0 : text.startsWith(wanted) ? 1 : ` ${text}`.includes(` ${wanted}`) ? 2 : 3);
  const found = wanted ? pages.filter(({text}) => words.every((word) => text.includes(word))) : [];
  found.sort((a, b) => rank(a) - rank(b) || a.text.length - b.text.length);
  results.replaceChildren(...found.slice(0, MOST_RESULTS).map(result));
  const count = found.length === 1 ? "1 page" : `${found.length.toLocaleString("en")} pages`;
  const more = found.length > MOST_RESULTS ? `; the first ${MOST_RESULTS} are listed` : "";
  status.textContent = wanted ? `${count} found${more}.` : "";
}

box.addEventListener("input", search);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
  results.querySelector("button")?.click();
});
form.hidden = false;
