// Drawing places, borders and flows. A `view` is a zoom transform with a width and a height.

const { outlines, backdrop, land, borders, bearings, points, neighbours, spacing } = values
const hasOutlines = outlines.owners.length > 0
const isPlaced = (place) => points[2 * place] >= 0
const spotOf = (place, view) => [view.applyX(points[2 * place]), view.applyY(points[2 * place + 1])]
const placed = busiest.filter(isPlaced)

// Each part of a line gets its bounds, by which those out of view are skipped.
for (const lines of [outlines, backdrop, land, borders, bearings]) {
  lines.boxes = Array.from(lines.owners, (_, part) => {
    const box = [Infinity, Infinity, -Infinity, -Infinity]
    for (let at = lines.starts[part]; at < lines.starts[part + 1]; at++) {
      widen(box, lines.corners[2 * at], lines.corners[2 * at + 1])
    }
    return box
  })
}
const partsOfPlace = d3.group(d3.range(outlines.owners.length), part => outlines.owners[part])

function widen(box, x, y) {
  box[0] = Math.min(box[0], x)
  box[1] = Math.min(box[1], y)
  box[2] = Math.max(box[2], x)
  box[3] = Math.max(box[3], y)
}

function boxOf(places) {
  const box = [Infinity, Infinity, -Infinity, -Infinity]
  for (const place of places.filter(isPlaced)) {
    widen(box, points[2 * place], points[2 * place + 1])
    for (const part of partsOfPlace.get(place) ?? []) {
      const [left, top, right, bottom] = outlines.boxes[part]
      widen(box, left, top)
      widen(box, right, bottom)
    }
  }
  return box
}

const sideOf = ([left, top, right, bottom]) => Math.max(right - left, bottom - top)
const sides = names.map((_, place) => hasOutlines ? sideOf(boxOf([place])) : spacing)

function partsInView(lines, view) {
  const [left, top] = view.invert([0, 0]), [right, bottom] = view.invert([view.width, view.height])
  return d3.range(lines.boxes.length).filter(part => {
    const box = lines.boxes[part]
    return box[0] <= right && box[2] >= left && box[1] <= bottom && box[3] >= top
  })
}

function isInView(place, view) {
  const x = view.applyX(points[2 * place]), y = view.applyY(points[2 * place + 1])
  return isPlaced(place) && x >= 0 && x <= view.width && y >= 0 && y <= view.height
}

function pathOf({ corners, starts }, parts, { k, x, y }) {
  const path = new Path2D()
  for (const part of parts) {
    const first = 2 * starts[part]
    path.moveTo(corners[first] * k + x, corners[first + 1] * k + y)
    for (let at = first + 2; at < 2 * starts[part + 1]; at += 2) path.lineTo(corners[at] * k + x, corners[at + 1] * k + y)
  }
  return path
}

function stroke(pen, path, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "bevel", lineCap: "butt" })
  pen.stroke(path)
}

function fill(pen, path, colour) {
  pen.fillStyle = colour
  pen.fill(path)
}

function disc([x, y], radius) {
  const path = new Path2D()
  path.arc(x, y, radius, 0, 2 * Math.PI)
  return path
}

function radiusOf(place, view) {
  const room = spacing * view.k
  return Math.min(Math.max(0.12 * room, 0.9), 4) + Math.min(0.2 * room, 9) * Math.sqrt(values.totals[place] / values.totals[busiest[0]])
}

// The busiest come last, so that they lie on top.
function drawDots(pen, view, places, colourOf) {
  const inView = places.filter(place => isInView(place, view)).reverse()
  if (inView.length > 5000) {  // squares are several times as quick, and look the same at this size
    for (const [colour, own] of d3.group(inView, colourOf)) {
      pen.fillStyle = colour
      for (const place of own) {
        const [x, y] = spotOf(place, view), radius = radiusOf(place, view)
        pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius)
      }
    }
    return
  }
  for (const place of inView) {
    const dot = disc(spotOf(place, view), radiusOf(place, view))
    fill(pen, dot, colourOf(place))
    stroke(pen, dot, palette.border, 0.5)
  }
}

// The borders in view whose two places pass a test.
function bordersWhere(view, test) {
  const parts = partsInView(borders, view).filter(part => {
    const pair = 2 * borders.owners[part]
    return test(neighbours[pair], neighbours[pair + 1])
  })
  return pathOf(borders, parts, view)
}

function drawGround(pen, view) {
  const { regions, colours, outlines: coarser, width } = state.scale
  for (const lines of [backdrop, land]) {
    const path = pathOf(lines, partsInView(lines, view), view)
    fill(pen, path, colours[0])
    stroke(pen, path, "white", 1)
  }
  if (!hasOutlines) {
    const links = new Path2D()
    values.links.forEach((place, at) => at % 2 ? links.lineTo(...spotOf(place, view)) : links.moveTo(...spotOf(place, view)))
    stroke(pen, links, "#9aa5b170", 0.8)
    return drawDots(pen, view, placed, place => colours[regions[place]])
  }
  // The places of a region are one path, so that no seam shows between them.
  const inView = partsInView(outlines, view)
  for (const [region, parts] of d3.group(inView, part => regions[outlines.owners[part]])) {
    fill(pen, pathOf(outlines, parts, view), colours[region])
  }
  const isNear = inView.length < view.width * view.height / 350
  if (isNear) stroke(pen, bordersWhere(view, (a, b) => regions[a] == regions[b]), "#ffffffa0", 0.6)
  // Lines are heavier where there is room for them, and lighter on a small screen.
  const extra = isNear ? 0.4 : 0, weight = Math.min(1, Math.max(view.width, view.height) / 650)
  // Among many regions, most state lines lie beneath a border, and must show beside it.
  stroke(pen, pathOf(bearings, partsInView(bearings, view), view), "white", weight * (width < 0.5 ? 2.2 : 1.4) + 3 * extra)
  stroke(pen, bordersWhere(view, (a, b) => regions[a] != regions[b]), palette.border, weight * width + extra)
  for (const { holders, width } of coarser) {
    const path = bordersWhere(view, (a, b) => holders[regions[a]] != holders[regions[b]])
    stroke(pen, path, palette.border, weight * width + 2 * extra)
  }
  for (const place of values.specks) {
    const dot = disc(spotOf(place, view), 3)
    fill(pen, dot, colours[regions[place]])
    stroke(pen, dot, palette.border, 0.5)
  }
  if (compared) {
    const path = bordersWhere(view, (a, b) => compared.regions[a] != compared.regions[b])
    stroke(pen, path, "white", 2.6)
    stroke(pen, path, palette.selected, 1.3)
  }
}

// All but the selected region is veiled.
function drawSelection(pen, view) {
  const { scale, place, isRegion } = state, { regions } = scale, region = selectedRegion()
  if (place === null) return
  const members = region ? membersOf(scale)[region] : [place]
  pen.fillStyle = "#ffffff58"
  pen.fillRect(0, 0, view.width, view.height)
  if (hasOutlines) {
    pen.globalCompositeOperation = "destination-out"
    fill(pen, pathOf(outlines, members.flatMap(own => partsOfPlace.get(own) ?? []), view), "black")
    pen.globalCompositeOperation = "source-over"
    stroke(pen, bordersWhere(view, (a, b) => (regions[a] == region) != (regions[b] == region)), palette.ink, 2.2)
  } else {
    drawDots(pen, view, members, () => scale.colours[region])
  }
  if (!isRegion && isPlaced(place)) {
    const own = hasOutlines ? pathOf(outlines, partsOfPlace.get(place), view) : disc(spotOf(place, view), radiusOf(place, view) + 2)
    stroke(pen, own, "white", 4.5)
    stroke(pen, own, palette.selected, 2.5)
  }
  drawFlows(pen, view)
}

// They curve, so that those which go the same way can be told apart.
function drawFlows(pen, view) {
  const flows = selectedFlows().filter(({ from, to }) => isPlaced(from) && isPlaced(to))
  for (const [colour, edge] of [["#ffffffc0", 2], ["#1f2933c8", 0]]) {
    for (const { from, to, amount } of flows) {
      const [x0, y0] = spotOf(from, view), [x1, y1] = spotOf(to, view), path = new Path2D()
      path.moveTo(x0, y0)
      path.quadraticCurveTo((x0 + x1) / 2 + (y1 - y0) / 6, (y0 + y1) / 2 - (x1 - x0) / 6, x1, y1)
      Object.assign(pen, { strokeStyle: colour, lineWidth: edge + 1 + 5 * amount / flows[0].amount, lineCap: "round" })
      pen.stroke(path)
    }
  }
}

// The place at a spot on the screen, or else the nearest within a finger's reach, or null.
function placeAt(spot, view) {
  const [x, y] = view.invert(spot), { corners, starts, boxes, owners } = outlines, crossed = new Set()
  const distance = (place) => (points[2 * place] - x) ** 2 + (points[2 * place + 1] - y) ** 2
  const speck = d3.least(values.specks, distance)
  if (Math.sqrt(distance(speck)) * view.k < 4) return speck
  boxes.forEach(([left, top, right, bottom], part) => {
    if (x < left || x > right || y < top || y > bottom) return
    const ring = d3.range(starts[part], starts[part + 1]).map(at => [corners[2 * at], corners[2 * at + 1]])
    // A spot inside two rings of one place is in a hole.
    if (d3.polygonContains(ring, [x, y]) && !crossed.delete(owners[part])) crossed.add(owners[part])
  })
  if (crossed.size) return d3.least(crossed, place => sides[place])
  const nearest = d3.least(placed, distance)
  return Math.sqrt(distance(nearest)) * view.k < 18 ? nearest : null
}
