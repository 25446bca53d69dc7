"""Finding text that is cut off or lies on other text, and charts too small to read."""

_FAULTS = """() => {
    const above = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host
    const all = (root) => [...root.childNodes, ...root.shadowRoot?.childNodes ?? []]
        .flatMap(node => [node, ...all(node)])
    const isShown = (element) => element.checkVisibility({ visibilityProperty: true })
    const faults = [], boxes = [], nodes = all(document.body)

    // What a reader can scroll down to is not cut off. Only a file's preview may scroll across.
    const add = ({ left, right, top, bottom }, holder, words) => {
        let scrollsDown = false
        for (let part = holder; part != document.body; part = above(part)) {
            const { overflowX, overflowY } = getComputedStyle(part)
            if (overflowX == "visible" && overflowY == "visible") continue
            const room = part.getBoundingClientRect()
            scrollsDown ||= /auto|scroll/.test(overflowY)
            const isTooWide = left < room.left - 1 || right > room.right + 1
            const isTooTall = top < room.top - 1 || bottom > room.bottom + 1
            if (isTooWide && !holder.closest(".sheet") || isTooTall && !scrollsDown)
                faults.push(`cut off: ${words}`)
            left = Math.max(left, room.left), right = Math.min(right, room.right)
            top = Math.max(top, room.top), bottom = Math.min(bottom, room.bottom)
        }
        if (right <= left || bottom <= top) return
        if (left < -1 || right > innerWidth + 1) faults.push(`off the screen: ${words}`)
        boxes.push({ left, right, top, bottom, words })
    }

    for (const node of nodes.filter(node => node.nodeType == Node.TEXT_NODE)) {
        const words = node.data.trim().slice(0, 40), holder = above(node)
        if (!words || holder.closest("style, script, option") || !isShown(holder)) continue
        const range = new Range()
        range.selectNode(node)
        for (const { left, right, top, bottom } of range.getClientRects()) {
            const spare = (bottom - top) / 6  // a line's box reaches beyond its letters
            add({ left, right, top: top + spare, bottom: bottom - spare }, holder, words)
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
        add(view.el.getBoundingClientRect(), view.el, "a figure")
        const frame = view.frame.bbox, whole = view.bbox
        if (view.layout.bbox.height > whole.height + 2) faults.push("cut off: a figure")
        for (const [axes, middle, length] of [
            [view.model.left, frame.vcenter, whole.height],
            [view.model.below, frame.hcenter, whole.width],
        ]) for (const axis of axes.filter(axis => axis.visible && axis.axis_label)) {
            pen.font = `${axis.axis_label_text_font_size} ${axis.axis_label_text_font}`
            const half = pen.measureText(axis.axis_label).width / 2
            if (half > Math.min(middle, length - middle)) faults.push(`cut off: ${axis.axis_label}`)
            if (frame.height < LEAST) faults.push(`a low chart: ${axis.axis_label}`)
        }
    }

    boxes.forEach((one, at) => boxes.slice(0, at).forEach(other => {
        const across = Math.min(one.right, other.right) - Math.max(one.left, other.left)
        const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top)
        if (across > 2 && down > 2) faults.push(`overlap: ${other.words} / ${one.words}`)
    }))
    return [...new Set(faults)]
}""".replace("LEAST", "100")


def faults(page):
    """What is wrong once the page has settled."""
    for _ in range(6):
        page.wait_for_timeout(500)
        found = page.evaluate(_FAULTS)
        if not found:
            break
    return found
