// What the mouse, a finger and the keys do.

const slider = byId("slider"), play = byId("play"), last = scales.length - 1
let playing = null

function pause() {
  clearInterval(playing)
  playing = null
  play.textContent = "Play"
}

function slideTo(at) {
  pause()
  update({ scale: scales[Math.max(0, Math.min(at, last))] })
}

play.onclick = () => {
  if (playing) return pause()
  if (+slider.value == last) slideTo(0)
  play.textContent = "Pause"
  playing = setInterval(() => +slider.value < last ? update({ scale: scales[+slider.value + 1] }) : pause(), 1200)
}
slider.max = last
slider.oninput = () => slideTo(+slider.value)
byId("scales").hidden = last == 0
const ticks = d3.select("#ticks").selectAll("span").data(scales).join("span")
  .text(scale => scale.tick).on("click", (_, scale) => slideTo(scales.indexOf(scale)))

byId("in").onclick = () => moving().call(zoom.scaleBy, 2)
byId("out").onclick = () => moving().call(zoom.scaleBy, 0.5)
byId("whole").onclick = () => moving().call(zoom.transform, wholeMap())

const select = (spot) => update({ place: placeAt(spot, currentView()), isRegion: false })
d3.select(map).call(zoom).on("click", (event) => select(d3.pointer(event)))
map.onpointerleave = () => { byId("tip").hidden = true }
map.onpointermove = (event) => {
  if (event.pointerType != "mouse" || event.buttons) return
  const [x, y] = d3.pointer(event), view = currentView(), place = placeAt([x, y], view)
  const tip = d3.select("#tip").property("hidden", place === null), { scale } = state
  if (place === null) return
  tip.text(`${names[place]}\nRegion: ${scale.names[scale.regions[place]] || "none"}`)
    .style("top", `${Math.min(y + 16, view.height - 50)}px`)
    .style("left", x < view.width / 2 ? `${x + 12}px` : null)
    .style("right", x < view.width / 2 ? null : `${view.width - x + 12}px`)
}

map.onkeydown = (event) => {
  const { k, width, height } = currentView()
  const way = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key]
  const button = { "+": "in", "=": "in", "-": "out", 0: "whole" }[event.key]
  if (event.ctrlKey || event.metaKey || event.altKey) return
  if (way) d3.select(map).call(zoom.translateBy, 40 * way[0] / k, 40 * way[1] / k)
  else if (button) byId(button).click()
  else if (event.key == "Enter") select([width / 2, height / 2])
  else return
  event.preventDefault()
}

// A presenter's clicker sends Page Up and Page Down.
onkeydown = (event) => {
  const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key]
  if (event.defaultPrevented || event.target == box || event.ctrlKey || event.metaKey || event.altKey) return
  if (step && !side.node().contains(event.target)) slideTo(+slider.value + step)
  else if (event.key == " " && [document.body, map, slider].includes(event.target)) play.click()
  else if (event.key == "Escape") update({ place: null })
  else if (event.key == "/") box.focus()
  else return
  event.preventDefault()
}

changes.on("state", () => {
  const { scale } = state
  if (byId("heading").textContent != scale.description) byId("heading").textContent = scale.description
  Object.assign(slider, { value: scales.indexOf(scale), ariaValueText: scale.label })
  ticks.classed("current", own => own == scale)
  drawSide()
  if (painted) paint()
})
update({})
new ResizeObserver(resized).observe(map)
