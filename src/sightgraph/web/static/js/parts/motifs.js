// The silhouettes of the category art. Each stands on (0, 0) and is about 100 high. `body` is filled dark, `light`
// is painted over it, and `line` is stroked. The first motif whose `words` match a category is used.

const box = (x, y, width, height) => `M${x} ${y}h${width}v${height}h${-width}z`;
const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 1 ${2 * r} 0a${r} ${r} 0 1 1 ${-2 * r} 0z`;
const arch = (x, width, height, y = 0) =>
  `M${x - width / 2} ${y}v${width / 2 - height}a${width / 2} ${width / 2} 0 0 1 ${width} 0V${y}z`;
const eaves = (y, half, rise, x = 0) =>
  `M${x - half} ${y - 5}Q${x - half * 0.62} ${y - 3} ${x - half * 0.45} ${y - rise}H${x + half * 0.45}` +
  `Q${x + half * 0.62} ${y - 3} ${x + half} ${y - 5}Q${x + half - 3} ${y + 1} ${x + half - 10} ${y + 1}H${x - half + 10}Q${x - half + 3} ${y + 1} ${x - half} ${y - 5}z`;
const tree = (x, height, r) => box(x - 1.5, -height, 3, height) + disc(x, -height, r);
const each = (values, draw) => values.map(draw).join("");
const spokes = [0, 1, 2, 3, 4, 5, 6, 7].map((n) => [
  38 * Math.cos((n * Math.PI) / 4),
  38 * Math.sin((n * Math.PI) / 4) - 54,
]);

export const MOTIFS = [
  {
    words: /pagoda|stupa|塔/,
    palette: "clay",
    body:
      each(
        [0, 1, 2, 3, 4],
        (n) => box(-17 + n * 2.5, -18 * n - 18, 34 - n * 5, 18) + eaves(-18 * n - 16, 31 - n * 3.5, 8),
      ) + box(-1, -108, 2, 14),
    light: arch(0, 8, 11) + each([1, 2, 3], (n) => arch(0, 4, 6, -18 * n - 7)),
  },
  {
    words: /theme|amusement|playground|water park|乐园|游乐|游玩/,
    palette: "plum",
    body: each(spokes, ([x, y]) => disc(x, y, 6)) + disc(0, -54, 4),
    line: `${disc(0, -54, 38)}M-20 0L0 -54L20 0${each(spokes, ([x, y]) => `M0 -54L${x} ${y}`)}`,
  },
  {
    words: /mosque|清真/,
    palette: "lake",
    body: `${box(-36, -32, 72, 32)}M-25 -32C-36 -58 -8 -62 0 -78C8 -62 36 -58 25 -32z${each([-50, 50], (x) => `${box(x - 4, -70, 8, 70)}M${x - 6} -70l6 -16l6 16z`)}`,
    light: arch(0, 14, 23) + arch(-22, 8, 15) + arch(22, 8, 15),
  },
  {
    words: /church|cathedral|chapel|教堂/,
    palette: "plum",
    body: `M-42 0V-58l13 -32l13 32V0zM-16 0V-42H38L52 -26V0z${box(-30, -104, 2, 16)}${box(-34, -100, 10, 2)}`,
    light: arch(-29, 11, 20) + disc(-29, -46, 5) + each([0, 17, 34], (x) => arch(x, 7, 15, -9)),
  },
  {
    words: /temple|shrine|monaster|religio|寺|庙|祠|宗教|道观/,
    palette: "clay",
    body:
      box(-52, -6, 104, 6) + box(-38, -36, 76, 31) + eaves(-34, 60, 15) + box(-25, -62, 50, 16) + eaves(-60, 44, 21),
    light: each([-27, -6, 15], (x) => box(x, -27, 12, 21)),
  },
  {
    words: /palace|宫/,
    palette: "clay",
    body: `M-74 0L-69 -30H69L74 0z${box(-42, -48, 84, 19)}${eaves(-46, 62, 11)}${box(-34, -66, 68, 12)}${eaves(-64, 54, 18)}`,
    light:
      arch(0, 16, 22) + arch(-34, 12, 17) + arch(34, 12, 17) + each([-32, -18, -4, 10, 24], (x) => box(x, -41, 8, 8)),
  },
  {
    words: /wall|fort|castle|gate|长城|城墙|城堡|关隘/,
    palette: "ochre",
    body: `${box(-100, -24, 200, 30)}${each([-100, -84, -68, -52, 42, 58, 74, 90], (x) => box(x, -31, 10, 8))}M-34 4L-29 -50H29L34 4z${box(-19, -66, 38, 17)}${eaves(-64, 36, 15)}`,
    light: arch(0, 20, 30) + each([-12, -3, 6], (x) => box(x, -59, 6, 7)),
  },
  {
    words: /tomb|mausole|cemeter|陵|墓/,
    palette: "moss",
    body: `M-78 0L-30 -48H30L78 0z${each([-88, 88], (x) => `M${x - 8} 0Q${x - 9} -24 ${x} -44Q${x + 9} -24 ${x + 8} 0z`)}`,
    light: arch(0, 12, 28) + box(-11, -4, 22, 4),
  },
  {
    words: /archaeo|ruin|遗址|遗迹/,
    palette: "ochre",
    body: `${box(-58, -6, 116, 6)}${box(-46, -62, 12, 57)}${box(-18, -62, 12, 57)}M-52 -61v-11H2l6 11zM10 -5V-42l12 7V-5zM36 -5V-20l12 -5V-5z`,
    light: each([-41, -13], (x) => box(x, -55, 2, 44)),
  },
  {
    words: /\bart\b|galler|美术|艺术/,
    palette: "plum",
    body: box(-38, -84, 76, 56),
    light: `M-31 -35l18 -24l12 14l9 -9l23 19z${disc(18, -68, 6)}`,
    line: "M-16 -28L-26 0M16 -28L26 0M0 -84v-10M-22 -12h44",
  },
  {
    words: /museum|librar|exhibit|universit|博物|纪念馆|展|图书|科技/,
    palette: "lake",
    body: `${box(-60, -6, 120, 6)}${box(-54, -11, 108, 6)}${each([-46, -25, -4, 17, 38], (x) => box(x, -52, 8, 42))}M-55 -50v-8L0 -82L55 -58v8z`,
    light: disc(0, -65, 5),
  },
  {
    words: /zoo|aquari|wildlife|动物|海洋馆|水族/,
    palette: "moss",
    body: `M-48 0V-32Q-48 -58 -18 -58H14Q24 -68 38 -62Q52 -56 52 -36V-14q0 5 7 4v6Q43 -2 43 -16V-30Q36 -26 24 -28V0H10V-18H-30V0z`,
    light: `${disc(39, -48, 2)}M22 -56q-18 2 -14 16q4 10 14 4q-12 -6 0 -20z`,
  },
  {
    words: /garden|园林|花|植物/,
    palette: "moss",
    body: `${box(-52, -6, 68, 6)}${box(-41, -42, 4, 37)}${box(1, -42, 4, 37)}${box(-40, -18, 44, 2)}M-60 -48Q-32 -46 -18 -76Q-4 -46 24 -48Q20 -40 10 -40H-46Q-56 -40 -60 -48z${disc(-18, -77, 3)}${tree(50, 38, 18)}`,
  },
  {
    words: /lake|river|water|spring|beach|coast|island|wetland|bridge|湖|河|瀑|泉|海滩|海滨|岛|湿地|桥|水库/,
    palette: "lake",
    water: true,
    body: "M-36 -10H38L26 2H-26zM-3 -14V-84Q32 -62 34 -14zM-8 -14V-64Q-28 -46 -30 -14z",
  },
  {
    words: /mountain|hill|canyon|cave|volcan|glacier|landform|viewpoint|山|峡|洞|地貌|峰/,
    palette: "lake",
    body: "M-110 8L-48 -56L-26 -36L14 -96L56 -40L70 -52L122 8z",
    light: "M14 -90L31 -67L21 -71L13 -61L7 -72L-1 -68z",
  },
  {
    words: /park|forest|natur|grass|farm|公园|森林|自然|草原|风景|农/,
    palette: "moss",
    body: tree(-6, 56, 28) + tree(-54, 32, 17) + "M28 -10L48 -72L68 -10z" + box(46.5, -11, 3, 11),
  },
  {
    words: /food|restaurant|caf|美食|餐|小吃/,
    palette: "ochre",
    body: "M-46 -46H46Q44 -14 18 -6V0H-18V-6Q-44 -14 -46 -46z",
    light: box(-38, -38, 76, 2.5),
    line: "M-20 -56q-8 -9 0 -18t0 -18M-2 -56q-8 -9 0 -18t0 -18M16 -52L62 -80M22 -50L68 -72",
  },
  {
    words: /market|shop|mall|市场|购物|商|夜市/,
    palette: "ochre",
    body: `M-54 -54L-44 -76H44L54 -54z${each([-45, -27, -9, 9, 27, 45], (x) => disc(x, -54, 9))}${box(-46, -50, 3, 50)}${box(43, -50, 3, 50)}${box(-46, -22, 92, 22)}${each([-26, -13, 20], (x) => disc(x, -27, 6))}`,
    light: each([-27, 9], (x) => `M${x - 8} -54L${x * 0.82 - 6} -73h13L${x + 8} -54z`),
  },
  {
    words: /perform|theat|night|opera|music|entertain|演|剧|夜|娱乐/,
    palette: "plum",
    body: each(
      [
        [-46, -58],
        [0, -48],
        [46, -58],
      ],
      ([x, y]) =>
        `M${x - 17} ${y}a17 14 0 1 1 34 0a17 14 0 1 1 -34 0z${box(x - 6, y - 17, 12, 34)}${box(x - 1, y - 30, 2, 60)}`,
    ),
    light: each(
      [
        [-46, -58],
        [0, -48],
        [46, -58],
      ],
      ([x, y]) => `M${x - 5} ${y}a5 11 0 1 1 10 0a5 11 0 1 1 -10 0z`,
    ),
    line: "M-84 4V-104Q0 -54 84 -104V4",
  },
  {
    words: /street|house|building|town|village|residen|街|故居|旧居|旧址|建筑|镇|村|民居|古城/,
    palette: "ochre",
    body: each(
      [
        [-48, 30],
        [0, 50],
        [48, 34],
      ],
      ([x, height]) => box(x - 21, -height, 42, height) + eaves(-height, 31, 15, x),
    ),
    light:
      arch(0, 12, 19) +
      each(
        [
          [-59, -20],
          [-45, -20],
          [-11, -40],
          [3, -40],
          [37, -23],
          [51, -23],
        ],
        ([x, y]) => box(x, y, 8, 9),
      ),
  },
  {
    words: /modern|tower|skyscraper|stadium|sport|地标|大厦|体育|城市/,
    palette: "plum",
    body: `${box(-62, -38, 24, 38)}M-34 0V-60l26 -10V0zM6 0L12 -66h6L24 0z${disc(15, -70, 10)}${box(14, -106, 2, 30)}${box(32, -48, 26, 48)}`,
    light: each([-50, -38, -26], (y) => box(-28, y, 14, 2.5) + box(38, y + 10, 14, 2.5)),
  },
  {
    words: /monument|memorial|statue|square|histor|cultur|纪念|碑|广场|古迹|人文|文物/,
    isVague: true,
    palette: "clay",
    body:
      each([-42, -17, 12, 37], (x) => box(x, x === -17 || x === 12 ? -64 : -44, 5, x === -17 || x === 12 ? 64 : 44)) +
      box(-42, -36, 84, 5) +
      box(-17, -56, 34, 9) +
      eaves(-64, 34, 14) +
      eaves(-44, 22, 10, -34) +
      eaves(-44, 22, 10, 34),
  },
];

export const SIGNPOST = {
  palette: "moss",
  body: `${box(-2, -80, 4, 80)}M-22 -74H28l9 8l-9 8H-22zM22 -52H-28l-9 8l9 8H22z${tree(62, 26, 14)}`,
};
