const { names, trees, history: scores, baseline, shades, ground } = values
const last = scores.length - 1, canvas = add(picture, "canvas")
const unpack = (text, Type) => new Type(Uint8Array.from(atob(text), c => c.charCodeAt(0)).buffer)
const score = add(side, "h2")
add(side, "p", {}, `${values.method}. By ${values.criterion}, ${values.better} is better.`)
reading.textContent = (trees[0].widths ? "Wider edges carry more traffic. "
  : "Short branches around a few dark hubs make a tree quick to navigate. ") + values.notice

const chart = add(side, "svg", { viewBox: "0 0 440 330", "font-size": 14, fill: "#52606d" })
const scaled = values.logarithmic ? Math.log : (value) => value
const [low, high] = [Math.min, Math.max].map(pick => scores.flat().reduce((a, b) => pick(a, b), baseline))
const chartX = (generation) => 62 + 365 * generation / Math.max(last, 1)
const chartY = (value) => 275 - 260 * (scaled(value) - scaled(low)) / (scaled(high) - scaled(low) || 1)
for (const share of [0, 0.25, 0.5, 0.75, 1]) {
  const value = values.logarithmic ? low * (high / low) ** share : low + (high - low) * share
  const generation = Math.round(last * share)
  add(chart, "path", { d: `M62,${chartY(value)}h365`, stroke: "#e4e7eb" })
  add(chart, "text", { x: 56, y: chartY(value) + 5, "text-anchor": "end" }, +value.toPrecision(high < 1.2 * low ? 4 : 3))
  add(chart, "text", { x: chartX(generation), y: 300, "text-anchor": "middle" }, generation)
}
add(chart, "text", { x: 245, y: 322, "text-anchor": "middle" }, "generation")
add(chart, "text", { transform: "translate(12,145) rotate(-90)", "text-anchor": "middle" },
  values.criterion + (values.logarithmic ? " (log scale)" : ""))
const band = add(chart, "polygon", { fill: "#56b4e9", opacity: 0.25 })
const [mean, best] = ["#56b4e9", "#0072b2"].map(stroke =>
  add(chart, "polyline", { fill: "none", stroke, "stroke-width": 2.5 }))
add(chart, "path", { d: `M62,${chartY(baseline)}h365`, stroke: "#d55e00", "stroke-width": 2.5, "stroke-dasharray": "6 3" })
for (const [mark, colour, text] of [
  ["━", "#0072b2", "best tree"], ["━", "#56b4e9", "mean, in a band from best to worst"],
  ["╍", "#d55e00", values.baseline_name], ["●", shades.at(-1), "darker: more paths run through it"],
  ...trees[0].hubs.length ? [["◇", "#e69f00", "navigational hub"], ["□", "#009e73", "degree hub"]] : [],
  ...ground?.links ? [["─", "#9aa5b1", "unused link"]] : [],
]) {
  const key = add(side, "p")
  add(key, "i", { style: `color: ${colour}` }, mark)
  key.append(text)
}

let places = []
function drawTree(tree) {
  const { clientWidth: width, clientHeight: height } = picture, pen = canvas.getContext("2d")
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio })
  pen.scale(devicePixelRatio, devicePixelRatio)
  const points = unpack(tree.points, Int16Array), shade = unpack(tree.shades, Uint8Array)
  const parents = unpack(tree.parents, names.length < 65536 ? Uint16Array : Uint32Array)
  const reach = (axis) => points.reduce((most, value, at) => at % 2 == axis ? Math.max(most, value) : most, 1)
  const zoom = 0.46 * Math.min(width / reach(0), height / reach(1))
  places = names.map((_, node) => [width / 2 + zoom * points[2 * node], height / 2 - zoom * points[2 * node + 1]])
  const widths = tree.widths && unpack(tree.widths, Uint8Array)
  const dot = (widths ? 0.5 : 1) * Math.min(5, Math.max(0.8, 0.18 * height / Math.sqrt(names.length)))
  const join = (a, b, style) => {
    Object.assign(pen, style).beginPath()
    pen.moveTo(...places[a])
    pen.lineTo(...places[b])
    pen.stroke()
  }
  if (ground) {
    const land = new Path2D(), links = unpack(ground.links, Uint32Array)
    land.addPath(new Path2D(ground.land), new DOMMatrix([zoom, 0, 0, -zoom, width / 2, height / 2]))
    Object.assign(pen, { fillStyle: "#eceff1", strokeStyle: "white" }).fill(land)
    pen.stroke(land)
    const faint = { strokeStyle: `rgb(154 165 177 / ${ground.opacity})`, lineWidth: 0.7 }
    for (let at = 0; at < links.length; at += 2) join(links[at], links[at + 1], faint)
  }
  parents.forEach((parent, node) => join(node, parent, widths
    ? { strokeStyle: "#0072b2", lineWidth: widths[node] / 10, lineCap: "round" }
    : { strokeStyle: "#9aa5b1", lineWidth: Math.min(dot / 2, 1.5) }))
  places.forEach((place, node) => {
    pen.fillStyle = shades[shade[node]]
    pen.beginPath()
    pen.arc(...place, dot + 4 * (shade[node] / 63) ** 3, 0, 7)
    pen.fill()
  })
  tree.hubs.forEach((hubs, kind) => hubs.forEach(hub => {
    pen.save()
    Object.assign(pen, { strokeStyle: kind ? "#009e73" : "#e69f00", lineWidth: 2.5 })
    pen.translate(...places[hub])
    pen.rotate(kind ? 0 : Math.PI / 4)
    pen.strokeRect(-10, -10, 20, 20)
    pen.restore()
  }))
  Object.assign(pen, { font: getComputedStyle(side).font, fillStyle: "#1f2933", strokeStyle: "white", lineWidth: 5, lineJoin: "round" })
  const taken = []
  for (const [node, name] of tree.named) {
    const [x, y] = places[node]
    if (taken.some(([a, b]) => Math.abs(a - x) < 150 && Math.abs(b - y) < 22)) continue
    taken.push([x, y])
    pen.strokeText(name, x + 18, y + 5)
    pen.fillText(name, x + 18, y + 5)
  }
}
canvas.onmousemove = ({ offsetX, offsetY }) => {
  canvas.title = names[places.findIndex(([x, y]) => Math.hypot(x - offsetX, y - offsetY) < 6)] ?? ""
}

drive(last, 0, Math.min(500, Math.max(20, 12000 / last)), (generation) => {
  const tree = trees.findLast(one => one.generation <= generation)
  const line = (column) => scores.slice(0, generation + 1).map((row, at) => `${chartX(at)},${chartY(row[column])}`)
  heading.textContent = `best tree of generation ${values.notice ? tree.generation : generation}`
  score.textContent = `${values.criterion} ${scores[generation][0].toFixed(4)} · baseline ${baseline.toFixed(4)}`
  best.setAttribute("points", line(0))
  mean.setAttribute("points", line(1))
  band.setAttribute("points", [...line(0), ...line(2).reverse()])
  drawTree(tree)
})
