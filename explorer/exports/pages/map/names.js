// Names on the map, at every zoom. The more important come first, and none covers another.

const FAMILY = getComputedStyle(document.documentElement).fontFamily
const MOST_TRIES = 600

// A long name is broken after the dash between two places, or else at the space nearest its middle.
function inLines(name) {
  const spaces = [...name.matchAll(name.includes(" – ") ? /– /g : /. /g)].map(match => match.index + 1)
  const at = name.length > 18 && d3.least(spaces, at => Math.abs(at - name.length / 2))
  const lines = at ? [name.slice(0, at), name.slice(at + 1)] : [name]
  return lines.map(line => line.length > 28 ? `${line.slice(0, 27)}…` : line)
}

function drawNames(pen, view, covered) {
  const { scale, place, isRegion } = state, { regions, centres } = scale
  const taken = [...covered], named = new Set()
  const isFree = ([left, top, right, bottom], room) =>
    !taken.some(box => left - room < box[2] && right + room > box[0] && top - room < box[3] && bottom + room > box[1])

  // Writes beside the place if it `hasDot`, and else on it. `room` is kept clear around the name.
  function write(own, name, { size, weight = 400, colour = palette.ink, hasDot = true, room = 1 }) {
    if (named.has(own) || !isInView(own, view)) return false
    const [x, y] = spotOf(own, view), lines = inLines(name)
    if (!isFree([x, y, x, y], room / 2)) return false
    pen.font = `${weight} ${size}px ${FAMILY}`
    const across = d3.max(lines, line => pen.measureText(line).width) / 2 + 1, up = lines.length * size / 2 + 1
    const gap = hasOutlines ? 4 : radiusOf(own, view) + 1
    const beside = [[0, -up - gap], [across + gap, 0], [-across - gap, 0], [0, up + gap]]
    for (const [dx, dy] of hasDot || !hasOutlines ? beside : [[0, 0]]) {
      const box = [x + dx - across, y + dy - up, x + dx + across, y + dy + up]
      if (box[0] < 0 || box[1] < 0 || box[2] > view.width || box[3] > view.height || !isFree(box, room)) continue
      taken.push(box, [x - 3, y - 3, x + 3, y + 3])
      named.add(own)
      if (hasDot && hasOutlines) {
        fill(pen, disc([x, y], 3.4), "white")
        fill(pen, disc([x, y], 2.3), colour)
      }
      Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3, strokeStyle: "#ffffffe0", fillStyle: colour })
      for (const draw of ["strokeText", "fillText"]) {
        lines.forEach((line, at) => pen[draw](line, x + dx, box[1] + 1 + (at + 0.5) * size))
      }
      return true
    }
    return false
  }

  const inView = placed.filter(own => isInView(own, view)), byRegion = d3.group(inView, own => regions[own])
  const isCrowded = byRegion.size > view.width * view.height / 9000
  const size = (byRegion.size <= 15 ? 15 : 12) - (view.width < 500 ? 1.5 : 0)
  const written = new Set()

  // A region's name stands by its centre, or else amid as much of it as is in view.
  function writeRegion(region, room) {
    const members = byRegion.get(region), name = scale.shortNames[region] ?? scale.names[region], style = { size, weight: 700, room }
    if (!members || !name || written.has(region)) return
    written.add(region)
    if (write(centres[region], name, style) || (isCrowded && isInView(centres[region], view))) return
    const [x, y] = [0, 1].map(axis => d3.mean(members, own => points[2 * own + axis]))
    const middle = d3.least(members, own => named.has(own) ? Infinity : (points[2 * own] - x) ** 2 + (points[2 * own + 1] - y) ** 2)
    if (hasOutlines && members.length > 1) write(middle, name, { ...style, hasDot: false })
  }

  if (place !== null && !isRegion) write(place, names[place], { size: 14, weight: 700, colour: "#a3260a" })
  writeRegion(selectedRegion(), 1)
  for (const { partner, to } of selectedFlows()) {
    if (isRegion || centres[regions[to]] == to) writeRegion(isRegion ? partner : regions[to], 1)
    if (!isRegion) write(to, names[to], { size: 12 })
  }
  // The largest regions squeeze in, and the rest keep their distance.
  largestFirst(scale).filter(region => byRegion.has(region)).slice(0, MOST_TRIES)
    .forEach((region, rank) => writeRegion(region, isCrowded && rank >= view.width / 80 ? 14 : 2))
  if (inView.length > view.width * view.height / 1000) return
  const withRoom = inView.filter(own => sides[own] * view.k > (hasOutlines ? 48 : 20))
  for (const own of withRoom.slice(0, MOST_TRIES)) {
    write(own, names[own], { size: 11, colour: palette.border, hasDot: false, room: 6 })
  }
}
