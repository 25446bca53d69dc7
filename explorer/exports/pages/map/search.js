// Finding a place or a region by its name, or a place by its town or id.

const box = byId("search"), MOST_MATCHES = 8
const PLAIN_LETTERS = { ø: "o", æ: "ae", œ: "oe", ß: "ss", ł: "l", đ: "d", ı: "i", þ: "th" }
let placeKeys = null, matches = [], active = 0

// Without case, accents and punctuation, and with a space before each word.
function plain(text) {
  return " " + text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "")
    .replace(/[øæœßłđıþ]/g, letter => PLAIN_LETTERS[letter]).replace(/[^\p{L}\p{N}\p{M}]+/gu, " ").trim()
}

// 0 is the best match, and 4 is none.
function rank(key, query, words, besides = "") {
  if (key == query) return 0
  if (key.startsWith(query)) return 1
  if (words.every(word => key.includes(` ${word}`) || besides.includes(` ${word}`))) return 2
  return key.includes(query.slice(1)) ? 3 : 4
}

function matchesOf(query) {
  const { scale } = state, words = query.trim().split(" "), byRank = [[], [], [], [], []]
  placeKeys ??= names.map((name, place) => [plain(name), plain(`${towns[place] ?? ""} ${values.ids?.[place] ?? ""}`)])
  scale.keys ??= scale.names.map(plain)
  const add = (rank, match) => byRank[rank].length < MOST_MATCHES && byRank[rank].push(match)
  for (const region of largestFirst(scale)) {
    // A region whose name starts with that of its centre is found through that place.
    const isOwnName = !scale.names[region].startsWith(names[scale.centres[region]])
    if (isOwnName || scale.keys[region] == query && query != placeKeys[scale.centres[region]][0]) {
      add(rank(scale.keys[region], query, words), { region })
    }
  }
  for (const place of busiest) add(rank(placeKeys[place][0], query, words, placeKeys[place][1]), { place })
  const found = byRank.slice(0, 4).flat().slice(0, MOST_MATCHES)
  // "Gillespie County" still finds Gillespie.
  return found.length || words.length == 1 ? found : matchesOf(query.slice(0, query.lastIndexOf(" ")))
}

function choose({ place, region }) {
  box.value = ""
  drawMatches([])
  if (matchMedia("(pointer: coarse)").matches) box.blur()  // puts the phone's keyboard away
  region ? showRegion(state.scale, region) : showPlace(place)
}

function drawMatches(found, at = 0) {
  const { scale } = state, isOpen = box.value.trim() != ""
  matches = found
  active = at
  const list = d3.select("#matches").text("").property("hidden", !isOpen)
  d3.select(box).attr("aria-expanded", isOpen).attr("aria-activedescendant", found.length ? `match-${at}` : null)
  if (!found.length) list.append("li").attr("class", "quiet").text("No place has that name.")
  found.forEach((match, number) => {
    const { place, region } = match, own = scale.names[scale.regions[place]]
    list.append("li").attr("role", "option").attr("id", `match-${number}`).attr("aria-selected", number == at)
      .text(region ? scale.names[region] : names[place]).on("click", () => choose(match))
      .append("small").text(region ? "region" : towns[place] || (own && own != names[place] ? `in ${own}` : ""))
  })
}

box.oninput = box.onfocus = () => {
  const query = plain(box.value)
  drawMatches(query.trim() ? matchesOf(query) : [])
}
box.onblur = () => { byId("matches").hidden = true; box.ariaExpanded = false }
byId("matches").onmousedown = (event) => event.preventDefault()  // the box keeps the focus
box.onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!matches.length || event.isComposing) return
  if (step) drawMatches(matches, (active + step + matches.length) % matches.length)
  else if (event.key == "Enter") choose(matches[active])
  else return
  event.preventDefault()
}
