// The page's values, and what is selected.

const byId = (id) => document.getElementById(id)
const values = JSON.parse(byId("values").textContent)
const { names, towns, scales, compared, palette } = values
const TYPES = { u1: Uint8Array, u2: Uint16Array, i2: Int16Array, i4: Int32Array, f8: Float64Array }

// Replaces the packed text under each of these keys by its numbers.
function unpack(owner, ...keys) {
  for (const key of keys.filter(key => owner?.[key])) {
    const text = atob(owner[key].slice(3)), bytes = new Uint8Array(text.length)
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at)
    owner[key] = new TYPES[owner[key].slice(0, 2)](bytes.buffer)
  }
}

unpack(values, "totals", "within", "points", "neighbours", "links")
unpack(compared, "regions")
for (const own of [values, ...scales]) unpack(own.flows, "partners", "amounts")
for (const own of [values.outlines, values.backdrop, values.land, values.borders, values.bearings]) unpack(own, "corners", "starts", "owners")
for (const scale of scales) {
  unpack(scale, "regions", "centres", "sizes", "containment", "own", "rivals", "rivalShares", "verdicts", "stability")
  for (const own of [scale.parent, ...scale.outlines]) unpack(own, "holders")
}

const busiest = d3.range(names.length).sort((a, b) => values.totals[b] - values.totals[a])

// A region is selected by one of its places, so that a selection outlasts a change of scale.
const state = { scale: scales[values.start], place: null, isRegion: false }
const selectedRegion = () => state.place === null ? 0 : state.scale.regions[state.place]
const changes = d3.dispatch("state")

function update(change) {
  Object.assign(state, change)
  changes.call("state")
}

// For each region number, its places from most flow to least.
function membersOf(scale) {
  if (!scale.members) {
    scale.members = scale.names.map(() => [])
    for (const place of busiest) scale.members[scale.regions[place]].push(place)
  }
  return scale.members
}

function largestFirst(scale) {
  return scale.bySize ??= d3.range(1, scale.names.length)
    .filter(region => scale.names[region]).sort((a, b) => scale.sizes[b] - scale.sizes[a])
}

function mainFlows({ each, partners, amounts }, row) {
  return d3.range(row * each, (row + 1) * each)
    .filter(at => amounts[at] > 0).map(at => ({ partner: partners[at], amount: amounts[at] }))
}

// The main flows of what is selected. Each goes `from` one place `to` another.
function selectedFlows() {
  const { scale, place, isRegion } = state, region = selectedRegion()
  if (place === null) return []
  if (!isRegion) return mainFlows(values.flows, place).map(flow => ({ ...flow, from: place, to: flow.partner }))
  return mainFlows(scale.flows, region)
    .map(flow => ({ ...flow, from: scale.centres[region], to: scale.centres[flow.partner] }))
}
