// .ci/pages appends this to a copy of a page. It leaves what is wrong with the page, or "sound", in the title.
addEventListener("load", () => {
    const faults = [];
    const expect = (holds, fault) => holds || faults.push(fault);
    const verdict = document.querySelector("#verdict");
    expect(verdict && verdict.previousElementSibling === document.body.firstElementChild, "the verdict is not first");
    expect(performance.getEntriesByType("resource").length === 0, "it loads something");
    expect(document.scripts.length === 1 && !document.querySelector("img, a, li *, td *, dd *"), "text became markup");
    expect(document.documentElement.scrollWidth <= innerWidth, "it is wider than the window");
    for (const table of document.querySelectorAll(".scroll")) {
        expect(document.title !== "GPU sign-off" || table.scrollWidth <= table.clientWidth, "a table is cut off");
    }
    for (const svg of document.querySelectorAll("svg")) {
        const frame = svg.getBoundingClientRect();
        expect(svg.querySelector("polyline, rect, text"), "a chart is empty");
        expect(!/nan|inf/i.test([...svg.querySelectorAll("polyline")].map(line => line.getAttribute("points"))),
               "a curve has no place");
        for (const part of svg.querySelectorAll("text, polyline, rect")) {
            const box = part.getBoundingClientRect();
            expect(box.left >= frame.left - 1 && box.right <= frame.right + 1 && box.bottom <= frame.bottom + 1,
                   `'${part.textContent}' leaves its chart`);
        }
    }
    const charts = document.querySelectorAll("svg").length;
    document.title = faults.length > 0 ? faults.join("; ") : `sound, with ${charts} charts`;
});
