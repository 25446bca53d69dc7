// What part of the map is in view, and when it is painted.

const map = byId("map"), pens = ["ground", "marks"].map(id => byId(id).getContext("2d"))
const zoom = d3.zoom().clickDistance(4).on("zoom", follow).on("end", paint)
let painted = null, resting = null

function currentView() {
  const { k, x, y } = d3.zoomTransform(map)
  return Object.assign(new d3.ZoomTransform(k, x, y), { width: map.clientWidth, height: map.clientHeight })
}

// While the map moves, its last picture is only shifted. It is painted again once it rests.
function follow({ transform: { k, x, y } }) {
  byId("tip").hidden = true
  if (!painted) return
  const ratio = k / painted.view.k
  byId("sheet").style.transform = `translate(${x - ratio * painted.view.x}px, ${y - ratio * painted.view.y}px) scale(${ratio})`
  clearTimeout(resting)
  resting = setTimeout(paint, 60)
}

function cleared(pen, { width, height }) {
  Object.assign(pen.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio })
  pen.scale(devicePixelRatio, devicePixelRatio)
  return pen
}

function paint() {
  const view = currentView(), { scale, place, isRegion } = state
  const isSameGround = painted?.scale == scale && Object.keys(view).every(key => view[key] == painted.view[key])
  clearTimeout(resting)
  byId("sheet").style.transform = ""
  if (isSameGround && painted.place === place && painted.isRegion == isRegion) return
  if (!isSameGround) drawGround(cleared(pens[0], view), view)
  drawKey(view)
  drawSelection(cleared(pens[1], view), view)
  drawNames(pens[1], view, [byId("zoom"), byId("key")].map(({ offsetLeft: x, offsetTop: y, offsetWidth, offsetHeight }) =>
    [x, y, x + offsetWidth, y + offsetHeight]))
  painted = { view, scale, place, isRegion }
}

function drawKey(view) {
  const { outlines: coarser, nests } = state.scale
  const key = (parent, width, colour, text) => {
    const line = parent.append("i").style("border-top", `${width}px solid ${colour}`)
    parent.append(() => document.createTextNode(text))
    return line
  }
  const lines = d3.select("#lines").text("")
  for (const { k, width } of hasOutlines ? coarser : []) {
    key(lines.append("span"), Math.round(width), palette.border, `${k} regions${nests ? "" : ", roughly"}`)
  }
  if (compared && hasOutlines) key(lines.append("span"), 2, palette.selected, compared.label)
  const { ruler } = values
  if (!ruler) return
  const metres = d3.tickStep(0, 70 * ruler.metres / view.k, 1)
  const length = metres >= 1000 ? `${amountText(metres / 1000)} km` : `${amountText(metres)} m`
  key(d3.select("#bar").text(""), 4, palette.ink, `${length} ${partsInView(ruler, view).length ? ruler.note : ""}`)
    .style("width", `${metres / ruler.metres * view.k}px`)
}

function framing([left, top, right, bottom], share) {
  const { width, height } = currentView(), [least, most] = zoom.scaleExtent()
  const k = Math.max(least, Math.min(most, share * width / (right - left), share * height / (bottom - top)))
  return d3.zoomIdentity.translate(width / 2, height / 2).scale(k).translate(-(left + right) / 2, -(top + bottom) / 2)
}

const wholeMap = () => framing([0, 0, ...values.size], hasOutlines ? 0.94 : 0.88)

function moving() {
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches
  return isStill ? d3.select(map) : d3.select(map).transition().duration(300)
}

// Shows these places with some of their surroundings, or the whole map if that is closer.
function goTo(places, surroundings = 0) {
  const box = boxOf(places), [x, y] = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]
  if (!isFinite(x)) return
  const reach = Math.max(surroundings, 5 * d3.median(places.filter(isPlaced), place => sides[place])) / 2
  widen(box, x - reach, y - reach)
  widen(box, x + reach, y + reach)
  const frame = framing(box, 0.75)
  moving().call(zoom.transform, frame.k > wholeMap().k ? frame : wholeMap())
}

// A place is shown with about its region around it, unless that would leave it a speck.
function goToPlace(place) {
  const region = boxOf(membersOf(state.scale)[state.scale.regions[place]])
  goTo([place], Math.min(1.3 * sideOf(region), 12 * sides[place]))
}

// The middle and the zoom stay as they were, unless the whole map was in view.
function resized() {
  const { width, height } = currentView(), before = painted?.view
  if (!width || !height) return  // a page may be embedded out of sight
  const wasWhole = !before || before.k <= 1.5 * zoom.scaleExtent()[0]
  zoom.scaleExtent([0, 8])
  zoom.scaleExtent([0.7 * wholeMap().k, 8]).translateExtent([[-3e4, -3e4], values.size.map(side => side + 3e4)])
  let frame = wholeMap()
  if (!wasWhole) frame = before.translate((width - before.width) / 2 / before.k, (height - before.height) / 2 / before.k)
  else if (values.focus && !before) frame = framing(boxOf(placed.filter(place => state.scale.regions[place])), 0.8)
  d3.select(map).call(zoom.transform, frame)
}
