// A tree as a PNG for a slide: the outline that the page shows, dark on white in any theme.

const PICTURE = { width: 960, margin: 20, heading: 40, indent: 24, mark: 108, line: 22, padding: 8, gap: 8 };
const PICTURE_SCALE = 2;
const TALLEST_CANVAS = 16000; // pixels; browsers draw nothing on a much taller one
const PICTURE_FONT = "16px system-ui, sans-serif";
const PICTURE_INK = "#20232b";
const PICTURE_BOXES = {
  in: { ink: "#17693c", wash: "#e5f3e8", dash: [] },
  out: { ink: "#a8392c", wash: "#ffffff", dash: [6, 4] },
  plain: { ink: "#626773", wash: "#ffffff", dash: [1, 3] },
};

// `rows` are the branches in reading order, as `Trees.outline` gives them.
function savePicture(tree, rows, step) {
  const { width, margin } = PICTURE;
  const canvas = el("canvas");
  const pen = canvas.getContext("2d");
  pen.font = PICTURE_FONT;
  const boxes = placedBoxes(pen, rows);
  const height = boxes.get(rows.at(-1).branch).bottom + margin;
  const scale = Math.min(PICTURE_SCALE, TALLEST_CANVAS / height);
  Object.assign(canvas, { width: width * scale, height: height * scale });
  pen.scale(scale, scale);
  pen.fillStyle = "#ffffff";
  pen.fillRect(0, 0, width, height);
  Object.assign(pen, { font: `bold ${PICTURE_FONT}`, fillStyle: PICTURE_INK, textBaseline: "middle" });
  const heading = printable(`${tree.title}: ${tree.status} after move ${step}`);
  pen.fillText(heading, margin, margin + PICTURE.line / 2, width - 2 * margin);
  pen.font = PICTURE_FONT;
  for (const [branch, box] of boxes) drawBox(pen, branch, box, boxes.get(branch.parent));
  const download = `${tree.title}-move-${step}.png`;
  Object.assign(el("a"), { href: canvas.toDataURL(), download }).click();
}

function placedBoxes(pen, rows) {
  const { width, margin, heading, indent, mark, line, padding, gap } = PICTURE;
  const boxes = new Map();
  let top = margin + heading;
  for (const { branch, guides } of rows) {
    const left = margin + guides.length * indent;
    const text = printable(`${branch.id}. ${branch.label}${hiddenTarget(branch)}`);
    const lines = wrapped(pen, text, width - margin - left - mark - padding);
    const bottom = top + lines.length * line + 2 * padding;
    boxes.set(branch, { left, top, bottom, lines });
    top = bottom + gap;
  }
  return boxes;
}

// Breaks at spaces, and inside a word that is wider than a line.
function wrapped(pen, text, width) {
  const fits = (line) => pen.measureText(line).width <= width;
  const lines = [""];
  for (const piece of text.split(/(?<= )/).flatMap((word) => (fits(word) ? word : [...word]))) {
    if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines;
}

function drawBox(pen, branch, { left, top, bottom, lines }, parent) {
  const { width, margin, indent, mark, line, padding } = PICTURE;
  const { ink, wash, dash } = PICTURE_BOXES[toneOf(branch)];
  const firstLine = top + padding + line / 2;
  if (parent && parent.left < left) {
    pen.strokeStyle = PICTURE_BOXES.plain.ink;
    pen.setLineDash([]);
    pen.stroke(new Path2D(`M${left - indent / 2} ${parent.bottom}V${firstLine}H${left}`));
  }
  const outline = new Path2D();
  outline.roundRect(left, top, width - margin - left, bottom - top, 6);
  Object.assign(pen, { fillStyle: wash, strokeStyle: ink });
  pen.setLineDash(dash);
  pen.fill(outline);
  pen.stroke(outline);
  pen.fillStyle = ink;
  pen.fillText(markOf(branch), left + padding, firstLine, mark - 2 * padding);
  pen.fillStyle = PICTURE_INK;
  lines.forEach((text, index) => pen.fillText(text, left + mark, firstLine + index * line));
}
