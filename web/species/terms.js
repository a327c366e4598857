// The glossary. Drawings are SVG paths in a square of 100, with the leaf's tip at the top.

/** A path that starts on the midrib, and its mirror image. @param {string} half Of absolute "x y" pairs. */
const mirrored = (half) => half + half.replace(/([\d.]+) ([\d.]+)/g, (_, x, y) => `${100 - Number(x)} ${y}`);

/** @type {(half: string) => string} */
const leaf = (half) => `${mirrored(half)}M50 97V10`;

/** A small blade from (x, y) to (x + dx, y + dy). @type {(x: number, y: number, dx: number, dy: number) => string} */
const blade = (x, y, dx, dy) =>
  `M${x} ${y}q${dx / 2 - dy / 3} ${dy / 2 + dx / 3} ${dx} ${dy}q${dy / 3 - dx / 2} ${-dy / 2 - dx / 3} ${-dx} ${-dy}`;

/** A stretch of margin. @param {string} tooth Relative commands that rise by 22. */
const margin = (tooth) => `M25 94H62${tooth.repeat(4)}H25`;

/** @type {(heights: number[], side: number) => string} */
const row = (heights, side) => heights.map((y) => blade(50, y, 36 * side, -10)).join("");

const OVAL = leaf("M50 82C80 70 80 28 50 6");
const OVATE = leaf("M50 82C94 80 74 34 50 6");
const HEART = leaf("M50 72C72 100 116 56 50 6");
const PINNATE = `M50 97V32${row([38, 58, 78], 1)}${row([38, 58, 78], -1)}${blade(50, 32, 0, -29)}`;
const FAN = [blade(50, 60, 0, -54), blade(50, 60, 42, -24), blade(50, 60, -42, -24)].join("");
const LOBED = leaf("M50 84Q84 80 76 66L58 62Q94 50 78 38L58 40Q80 14 62 20Q58 4 50 6");
const TWIG = "M50 97V8";
const [TIP, BASE] = ["M38 12a12 12 0 1 0 24 0a12 12 0 1 0-24 0", "M34 78a16 16 0 1 0 32 0a16 16 0 1 0-32 0"];
const TWICE = [30, 55, 80].flatMap((y) => [
  `M8 ${y}H92`,
  ...[12, 25, 38, 62, 75, 88].flatMap((x) => [blade(x, y, 0, -11), blade(x, y, 0, 11)]),
]);

/** @type {[words: string, meaning: string, drawing: string, mark?: string][]} The words are a pattern without groups; longer phrases come first. */
const ROWS = [
  [
    "palmately lobed",
    "With lobes that spread from one point, like fingers.",
    leaf("M50 76L82 80L70 62L96 36L62 44L50 6"),
  ],
  ["pinnately lobed", "With lobes along both sides of the midrib.", LOBED],
  [
    "doubly toothed|double-toothed|doubly serrate",
    "Each large tooth carries smaller ones.",
    margin("l6-4l-2-3l7-4l-2-3l7-6l-16-2"),
  ],
  ["simple leaf|simple", "One blade on one stalk, with a bud where the stalk meets the twig.", OVAL],
  [
    "leaflets?",
    "One of the small blades of a divided leaf. It has no bud at its foot, as a leaf has.",
    PINNATE,
    blade(50, 58, 36, -10),
  ],
  [
    "bipinnate|twice divided",
    "Divided twice: the leaflets stand along side branches of the axis.",
    `M50 97V30${TWICE.join("")}`,
  ],
  ["pinnate", "With leaflets along both sides of an axis, like a feather.", PINNATE],
  ["trifoliate", "With three leaflets.", `M50 97V60${FAN}`],
  [
    "palmate",
    "With leaflets that spread from one point, like fingers.",
    `M50 97V60${FAN}${blade(50, 60, 32, 16)}${blade(50, 60, -32, 16)}`,
  ],
  ["axis|rachis", "The stalk that carries the leaflets.", PINNATE, "M50 80V32"],
  [
    "lobes?|lobed|unlobed",
    "A lobe is a large, jutting part of a blade. The gaps beside it stop short of the midrib.",
    LOBED,
    "M58 62Q94 50 78 38L58 40",
  ],
  [
    "teeth|tooth|toothed|untoothed",
    "Teeth are the small points along the edge. They are counted all round the blade.",
    margin("l14-20l-14-2"),
  ],
  ["serrate", "With sharp teeth that point towards the tip, like a saw's.", margin("l14-20l-14-2")],
  ["dentate", "With sharp teeth that point outwards.", margin("l13-11l-13-11")],
  ["crenate", "With rounded teeth.", margin("c14 0 14-22 0-22")],
  ["entire", "With a smooth edge, and no teeth.", margin("v-22")],
  ["margin", "The edge of the blade.", OVAL, mirrored("M50 82C80 70 80 28 50 6")],
  ["blade", "The flat part of a leaf, without its stalk.", OVAL, mirrored("M50 82C80 70 80 28 50 6")],
  ["stalk|stalkless|petiole", "The stalk joins the blade to the twig.", OVAL, "M50 97V82"],
  ["midrib", "The main vein, from the stalk to the tip.", OVAL, "M50 82V8"],
  ["veins?", "The ribs that branch from the midrib.", OVAL, mirrored("M50 70L69 54M50 54L69 38M50 38L63 24")],
  ["base", "The end of the blade at the stalk. Its angle is that between the two edges there.", OVAL, BASE],
  ["apex|tip", "The end of the blade that is furthest from the stalk.", OVAL, TIP],
  ["opposite", "In pairs, one on each side of the twig.", TWIG + row([35, 75], 1) + row([35, 75], -1)],
  ["alternate", "One at a time along the twig, on alternate sides.", TWIG + row([25, 65], 1) + row([45, 85], -1)],
  [
    "needles?",
    "The narrow leaves of conifers. Count how many share one sheath.",
    "M50 92L30 6L48 80M50 92L68 6L52 80M47 96V80H53V96Z",
  ],
  [
    "buds?",
    "Next year's shoot, at the twig's end or just above a leaf's stalk.",
    `M50 97V30${blade(50, 70, 44, -8)}`,
    blade(50, 30, 0, -24) + blade(51, 67, 12, -18),
  ],
  [
    "stipules?",
    "Small, leafy flaps at the foot of a leaf's stalk.",
    OVAL,
    blade(50, 96, 16, -7) + blade(50, 96, -16, -7),
  ],
  ["catkins?", "A hanging tail of tiny flowers.", `M10 14H90${blade(35, 14, 0, 70)}${blade(68, 14, 0, 56)}`],
  [
    "bracts?",
    "A changed leaf beside a flower or fruit, which may look like a petal.",
    blade(40, 10, -20, 70),
    "M34 34L68 70m-7 7a7 7 0 1 0 14 0a7 7 0 1 0-14 0",
  ],
  [
    "calyx",
    "The ring of small, green flaps beneath a flower, which may stay on the fruit.",
    "M20 58a30 30 0 1 0 60 0a30 30 0 1 0-60 0M50 28V8",
    blade(50, 28, 24, 10) + blade(50, 28, -24, 10),
  ],
  [
    "pith",
    "The soft core of a twig. Chambered pith has cross walls, like a ladder.",
    "M36 6H64V94H36Z",
    "M45 6V94M55 6V94M45 24H55M45 42H55M45 60H55M45 78H55",
  ],
  ["obovate", "Egg-shaped, and widest above the middle.", leaf("M50 84C70 56 98 8 50 8")],
  ["ovate", "Egg-shaped, and widest below the middle.", OVATE],
  ["elliptic", "Oval, and widest at the middle.", OVAL],
  ["oblong", "Longer than wide, with nearly parallel sides.", leaf("M50 84Q68 84 68 66L68 26Q68 8 50 8")],
  ["oblanceolate", "Narrow, and widest above the middle.", leaf("M50 86C58 56 74 24 50 4")],
  ["lanceolate", "Narrow like a spearhead, and widest below the middle.", leaf("M50 86C74 68 58 36 50 4")],
  ["linear", "Very narrow, with parallel sides.", leaf("M50 90L54 82L54 14L50 4")],
  ["orbicular", "Nearly round.", leaf("M50 82C98 82 98 8 50 8")],
  [
    "reniform",
    "Kidney-shaped: wider than long, with a notch at the base.",
    `${mirrored("M50 62C96 96 116 22 50 22")}M50 97V24`,
  ],
  ["fan-shaped", "Widest at the far edge, like an open fan.", `${mirrored("M50 72L92 30Q76 12 50 12")}M50 97V72`],
  ["cordate|heart-shaped", "With a notch where the stalk joins, like a heart.", HEART, BASE],
  [
    "cuneate|wedge-shaped",
    "Narrowing to the stalk with straight edges, like a wedge.",
    leaf("M50 86L76 42Q80 20 50 6"),
    BASE,
  ],
  ["attenuate|decurrent", "Narrowing slowly, and running down the stalk.", leaf("M50 94Q52 66 70 48Q82 24 50 6"), BASE],
  ["truncate", "Ending squarely, as if cut off.", leaf("M50 78L84 78Q80 40 50 6"), BASE],
  ["acuminate", "Drawn out into a long point.", leaf("M50 82C84 78 80 44 60 30Q52 22 50 4"), TIP],
  ["acute", "Pointed, with edges that meet at less than a right angle.", OVATE, TIP],
  ["obtuse", "Blunt, with edges that meet at more than a right angle.", leaf("M50 82C84 70 86 24 50 8"), TIP],
  ["emarginate", "With a notch at the tip.", `${mirrored("M50 84C84 60 88 0 50 16")}M50 97V16`, TIP],
];

export const TERMS = ROWS.map(([words, meaning, drawing, mark = ""]) => ({ words, meaning, drawing, mark }));
