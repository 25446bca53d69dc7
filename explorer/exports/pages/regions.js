const { names, labels, points, outlines, cuts, colours, traffic, size: [width, height] } = values
const map = add(picture, "svg", { viewBox: `-60 -60 ${width + 120} ${height + 120}`, "stroke-linejoin": "round" })
const busiest = [...names.keys()].sort((a, b) => traffic[b] - traffic[a]), most = traffic[busiest[0]]
reading.textContent = "Places of one region exchange more than their sizes"
  + `${values.spatial ? " and distances" : ""} would suggest. ${values.fit} ${values.notice}`

add(map, "path", { d: values.backdrop, fill: colours[0][0], stroke: "white", "stroke-width": 2 })
add(map, "path", { d: values.links.map(([a, b]) => `M${points[a]} ${points[b]}`).join(""), stroke: "#9aa5b188", "stroke-width": 2 })
const least = Math.min(20, Math.max(5, 150 / Math.sqrt(names.length)))
const shapes = names.map((name, place) => {
  const [cx, cy] = points[place] ?? [0, 0], r = points[place] ? least + 25 * Math.sqrt(traffic[place] / most) : 0
  const shape = outlines
    ? add(map, "path", { d: outlines[place], stroke: "white", "stroke-width": names.length > 300 ? 0.6 : 2 })
    : add(map, "circle", { cx, cy, r, stroke: "#1f2933", "stroke-width": 1.5 })
  add(shape, "title", {}, name)
  return shape
})
const borders = add(map, "path", { fill: "none", stroke: "#1f2933", "stroke-width": 4, "pointer-events": "none" })
const hasRoom = (place) => values.room[place] > 0.005 * Math.max(labels[place].length, 2)
const labelled = outlines ? busiest.filter(hasRoom) : busiest.filter(place => points[place]).slice(0, 8)
const texts = labelled.map(place => add(map, "text", {
  x: points[place][0], y: points[place][1] + (outlines ? 11 : -50), "font-size": outlines ? 32 : 48,
  "text-anchor": "middle", "pointer-events": "none",
}, labels[place]))

drive(cuts.length - 1, values.start, 900, (at) => {
  const [count, level] = cuts[at]
  const regions = values.regions.map(region => {
    while (region > count) region = values.split_from[region]
    return region
  })
  heading.textContent = `${count} region${count > 1 ? "s" : ""} at ${level}`
  shapes.forEach((shape, place) => shape.setAttribute("fill", colours[regions[place]][0]))
  if (outlines) texts.forEach((text, n) => text.setAttribute("fill", colours[regions[labelled[n]]][1]))
  borders.setAttribute("d", values.borders.filter(([a, b]) => regions[a] != regions[b]).map(border => border[2]).join(""))
  side.replaceChildren()
  const members = Array.from({ length: count + 1 }, () => [])
  for (const place of busiest) members[regions[place]].push(place)
  for (let region = 1; region <= count; region++) {
    const own = values.own_names[at][region], row = add(side, "p")
    const others = members[region].slice(own ? 0 : 1)
    add(row, "i", { style: `background: ${colours[region][0]}; color: ${colours[region][1]}` }, region)
    add(row, "b", {}, `${own ?? names[members[region][0]]} `)
    row.append(others.slice(0, 12).map(place => labels[place]).join(", "))
    if (others.length > 12) row.append(` and ${others.length - 12} more`)
  }
})
