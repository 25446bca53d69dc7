// The side panel: all regions, or the card of a place or of a region. Names only ever become text.

const side = d3.select("#side")
const amountText = (amount) => amount.toLocaleString("en", amount < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })
const counted = (count, noun) => `${amountText(count)} ${noun}${count == 1 ? "" : "s"}`
const percent = (share) => share > 0 && share < 5 ? "< 0.1%" : `${(Math.round(share / 10) / 10).toFixed(1)}%`
const say = (parent, text) => parent.append(() => document.createTextNode(text))

function showPlace(place) {
  update({ place, isRegion: false })
  goToPlace(place)
}

function showRegion(scale, region) {
  update({ scale, place: scale.centres[region], isRegion: true })
  goTo(membersOf(scale)[region])
}

function regionLink(parent, scale, region) {
  parent.append("a").attr("class", "link").attr("href", "#").text(scale.names[region])
    .on("click", (event) => { event.preventDefault(); showRegion(scale, region) })
}

function row(parent, { colour, text, detail, action, isCurrent = false }) {
  const own = parent.append(action ? "button" : "div").attr("class", "row").attr("aria-current", isCurrent || null).on("click", action)
  if (colour) own.append("i").style("background", colour)
  own.append("span").text(text)
  own.append("small").text(detail)
}

// A long list grows on demand.
function list(title, items, describe, shown = 12) {
  if (!items.length) return
  side.append("h3").text(title)
  const rows = side.append("div"), more = side.append("button").attr("class", "row link")
  const grow = (count) => {
    const before = rows.node().childElementCount, left = items.length - before - count
    for (const item of items.slice(before, before + count)) row(rows, describe(item))
    if (before) rows.node().children[before].focus()
    left > 0 ? more.text(`Show more (${amountText(left)})`) : more.remove()
  }
  more.on("click", () => grow(200))
  grow(shown)
}

const regionRow = (scale, region, detail) => ({
  colour: scale.colours[region], text: scale.names[region], action: () => showRegion(scale, region),
  detail: detail ?? counted(membersOf(scale)[region].length, "place"),
})

// Regions of several scales can have one name, so each says how large it is.
const pathRow = (scale, region) => ({
  ...regionRow(scale, region),
  detail: `${counted(membersOf(scale)[region].length, "place")} · ${scale.nests ? `1 of ${amountText(largestFirst(scale).length)}` : "by rule"}`,
})

const placeRow = (place, amount) => ({
  colour: state.scale.colours[state.scale.regions[place]], text: names[place], detail: amountText(amount),
  action: () => showPlace(place),
})

// The regions that hold one, from the nearest to the coarsest.
function above(scale, region) {
  const holder = scale.parent?.holders[region], coarser = scales[scale.parent?.scale]
  return holder ? [[coarser, holder], ...above(coarser, holder)] : []
}

function sayWhatHoldsIt(sentence, scale, region) {
  const size = (own, region) => membersOf(own)[region].length
  const [coarser, holder] = above(scale, region).find(larger => size(...larger) > size(scale, region)) ?? []
  if (!coarser) return
  say(sentence, ` That is ${scale.nests ? "" : "mostly "}part of the larger region `)
  regionLink(sentence, coarser, holder)
  say(sentence, ` (${counted(size(coarser, holder), "place")}), one of ${coarser.label}.`)
}

function overview(scale) {
  const reading = scale.nests ? values.reading : "Self-containment is the share of a region’s flow that stays inside it."
  side.append("p").attr("class", "quiet").text(`${reading} Find or select a place to see why it is in its region.`)
  list("Regions, from the largest", largestFirst(scale), region => regionRow(scale, region), 30)
  side.append("p").append("small").text(values.fit)
}

function verdictText(scale, place) {
  const rival = scale.names[scale.rivals[2 * place]], sentences = values.sentences[scale.verdicts[place]]
  return sentences.at(rival ? 0 : -1).replace("{}", () => rival)
}

function whereItsFlowGoes(scale, place, region) {
  const parts = [
    { colour: palette.border, text: `Within ${names[place]} itself`, share: values.within[place] },
    { colour: scale.colours[region], text: "With the rest of its region", share: region ? scale.own[place] : 0 },
    ...[2 * place, 2 * place + 1].map(at => ({
      ...regionRow(scale, scale.rivals[at]), text: `With the region ${scale.names[scale.rivals[at]]}`, share: scale.rivalShares[at],
    })),
  ].filter(part => part.share > 0)
  if (!parts.length) return
  const rest = 10000 - d3.sum(parts, part => part.share)
  if (rest >= 5) parts.push({ colour: scale.colours[0], text: "Elsewhere", share: rest })
  side.append("h3").text(`Why: its ${values.hasGaps ? "known " : ""}flow, in and out`)
  side.append("div").attr("class", "shares").selectAll("i").data(parts).join("i")
    .style("flex", part => part.share).style("background", part => part.colour)
  for (const part of parts) row(side, { ...part, detail: percent(part.share) })
}

function placeCard(scale, place, region) {
  const size = membersOf(scale)[region].length
  side.append("h2").text(names[place])
  side.append("small").text([towns[place], values.ids?.[place], isPlaced(place) ? "" : "not on the map"].filter(Boolean).join(" · "))
  const sentence = side.append("p")
  if (region) {
    say(sentence, "It is in the region ")
    regionLink(sentence, scale, region)
    const containment = scale.containment[region] < 0 ? "" : ` (${percent(scale.containment[region])} self-contained)`
    say(sentence, size > 1 ? `, which has ${counted(size, "place")}.` : `, as its only place${containment}.`)
    sayWhatHoldsIt(sentence, scale, region)
  }
  if (compared) say(sentence, ` By ${compared.label}, it is in ${compared.names[compared.regions[place]] || "no group"}.`)
  whereItsFlowGoes(scale, place, region)
  side.append("h3").text("How sure")
  const sure = side.append("p").text(verdictText(scale, place))
  if (scale.stability && region) say(sure, ` In refits, ${percent(scale.stability[place])} of its region stays with it.`)
  list("Its region at each scale", scales.length > 1 ? scales.filter(own => own.regions[place]) : [], own => ({
    ...pathRow(own, own.regions[place]), isCurrent: own == scale,
    action: () => { update({ scale: own }); goTo(membersOf(own)[own.regions[place]]) },
  }), scales.length)
  list("Main flows, both ways", selectedFlows(), ({ partner, amount }) => placeRow(partner, amount))
}

function regionCard(scale, region) {
  const members = membersOf(scale)[region], containment = scale.containment[region]
  side.append("h2").text(scale.names[region])
  const sentence = side.append("p").text(`A region of ${counted(members.length, "place")}.`)
  sayWhatHoldsIt(sentence, scale, region)
  row(side, { text: `${values.hasGaps ? "Known flow" : "Flow"} that starts in it`, detail: amountText(scale.sizes[region]) })
  if (containment >= 0) row(side, { text: "Self-containment", detail: percent(containment) })
  list(scale.nests ? "Part of" : "Mostly part of", above(scale, region).reverse(), ([own, holder]) => pathRow(own, holder))
  const finer = scales.find(own => own.nests && scales[own.parent?.scale] == scale)
  const parts = finer ? largestFirst(finer).filter(part => finer.parent.holders[part] == region) : []
  if (parts.length > 1) list(`Its parts, among ${finer.label}`, parts, part => regionRow(finer, part), 6)
  list("Main flows, both ways", selectedFlows(), ({ partner, amount }) => regionRow(scale, partner, amountText(amount)))
  list("Its places, by flow in and out", members, place => placeRow(place, values.totals[place]))
}

function drawSide() {
  const { scale, place, isRegion } = state, region = selectedRegion()
  const hadFocus = side.node().contains(document.activeElement)
  side.text("").property("scrollTop", 0)
  const warn = (notes) => side.selectAll(null).data(notes.filter(Boolean)).join("p").attr("class", "warning").text(note => note)
  if (place === null) {
    warn([values.warning, ...scale.notes])
    overview(scale)
  } else {
    warn([values.warning])
    side.append("button").attr("class", "close").attr("aria-label", "Back to all regions").text("×").on("click", () => update({ place: null }))
    isRegion && region ? regionCard(scale, region) : placeCard(scale, place, region)
  }
  if (hadFocus) side.node().focus({ preventScroll: true })
}
