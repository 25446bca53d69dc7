"""Finding text that is cut off or lies on other text, and charts too small to read."""

_FAULTS = """() => {
    const above = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host
    const all = (root) => [...root.childNodes, ...root.shadowRoot?.childNodes ?? []]
        .flatMap(node => [node, ...all(node)])
    const isShown = (element) => element.checkVisibility({ visibilityProperty: true })
    const faults = [], boxes = [], nodes = all(document.body)

    for (const node of nodes.filter(node => node.nodeType == Node.TEXT_NODE)) {
        const words = node.data.trim().slice(0, 40), holder = above(node)
        if (!words || holder.closest("style, script, option") || !isShown(holder)) continue
        const range = new Range()
        range.selectNode(node)
        for (let { left, right, top, bottom } of range.getClientRects()) {
            // A line's box reaches beyond its letters.
            const spare = (bottom - top) / 6
            top += spare, bottom -= spare
            let scrollsAcross = false, scrollsDown = false
            for (let part = holder; part != document.body; part = above(part)) {
                const { overflowX, overflowY } = getComputedStyle(part)
                if (overflowX == "visible" && overflowY == "visible") continue
                const room = part.getBoundingClientRect()
                scrollsAcross ||= /auto|scroll/.test(overflowX)
                scrollsDown ||= /auto|scroll/.test(overflowY)
                const isTooWide = left < room.left - 1 || right > room.right + 1
                const isTooTall = top < room.top - 1 || bottom > room.bottom + 1
                if (isTooWide && !part.matches(".sheet") || isTooTall && !scrollsDown)
                    faults.push(`cut off: ${words}`)
                left = Math.max(left, room.left), right = Math.min(right, room.right)
                top = Math.max(top, room.top), bottom = Math.min(bottom, room.bottom)
            }
            if (right <= left || bottom <= top) continue
            if (left < -1 || right > innerWidth + 1) faults.push(`off the screen: ${words}`)
            boxes.push({ left, right, top, bottom, words })
        }
    }

    const pen = document.createElement("canvas").getContext("2d")
    for (const field of nodes.filter(node => node.matches?.("select, input[type=number]"))) {
        if (!isShown(field)) continue
        const words = field.selectedOptions?.[0]?.text ?? field.value
        pen.font = getComputedStyle(field).font
        if (pen.measureText(words).width > field.clientWidth - 28) faults.push(`cut off: ${words}`)
    }

    for (const view of Bokeh.index.all_views()) {
        if (view.model.type != "Figure" || !view.el.isConnected || !isShown(view.el)) continue
        const { left, right, top, bottom } = view.el.getBoundingClientRect()
        boxes.push({ left, right, top, bottom, words: "a figure" })
        const label = view.model.left.find(axis => axis.visible)?.axis_label
        if (label && view.frame.bbox.height < LEAST) faults.push(`a low chart: ${label}`)
    }

    boxes.forEach((one, at) => boxes.slice(0, at).forEach(other => {
        const across = Math.min(one.right, other.right) - Math.max(one.left, other.left)
        const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top)
        if (across > 2 && down > 2) faults.push(`overlap: ${other.words} / ${one.words}`)
    }))
    return [...new Set(faults)]
}""".replace("LEAST", "90")


def faults(page):
    """What is wrong once the page has settled."""
    for _ in range(6):
        page.wait_for_timeout(500)
        found = page.evaluate(_FAULTS)
        if not found:
            break
    return found
