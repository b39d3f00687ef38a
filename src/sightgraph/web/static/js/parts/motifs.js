// The silhouettes of the category art. Each stands on (0, 0) and is about 100 high. `body` is filled dark, `light`
// is painted over it and `over` over that, and `line` is stroked. The first motif whose `words` match a category is used, or whose `inName`
// matches a name. One with a `region` is for the places there alone.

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

const figure = (x, scale) =>
  `M${x - 11 * scale} 0l${2 * scale} ${-30 * scale}l${-5 * scale} ${-2 * scale}l${2 * scale} ${-26 * scale}h${24 * scale}l${2 * scale} ${26 * scale}l${-5 * scale} ${2 * scale}l${2 * scale} ${30 * scale}z` +
  disc(x, -68 * scale, 8 * scale) +
  disc(x + 3 * scale, -79 * scale, 3.5 * scale);

export const MOTIFS = [
  {
    inName: /panda|熊猫/,
    palette: "moss",
    body: `${disc(-27, -74, 13)}${disc(27, -74, 13)}${disc(0, -48, 37)}M-40 0Q-40 -22 -20 -22H20Q40 -22 40 0z${each([58, 68], (x) => box(x, -x - 20, 3, x + 20))}`,
    light: disc(0, -48, 33.5),
    over: `M-24 -44q0 -14 12 -14q7 3 4 11q-5 9 -16 3zM24 -44q0 -14 -12 -14q-7 3 -4 11q5 9 16 3zM-6 -38h12l-6 7z`,
    line: "M60 -60l-12 -9M70 -70l13 -8M70 -48l12 -6",
  },
  {
    words: /statue|sculptur|雕/,
    inName: /terracotta|兵马俑/,
    palette: "clay",
    body: figure(0, 1.15) + figure(-40, 0.95) + figure(40, 0.95),
    light: each([-54, -47], (y) => box(-10, y, 20, 1.5)) + each([-40, 40], (x) => box(x - 8, -42, 16, 1.5)),
  },
  {
    words: /grotto|石窟/,
    inName: /大佛(\||$|景区)|buddha(\||$)/,
    palette: "ochre",
    body: `M-46 0Q-48 -20 -26 -24L-22 -52Q-20 -60 -8 -62H8Q20 -60 22 -52L26 -24Q48 -20 46 0z${disc(0, -74, 13)}${disc(0, -89, 5)}`,
    light: "M-14 -26Q0 -16 14 -26Q0 -20 -14 -26z",
  },
  {
    words: /temple|shrine|monaster|pagoda|stupa|palace|religio/,
    region: "southeast",
    palette: "ochre",
    body: `${box(-44, -8, 88, 8)}${box(-36, -16, 72, 9)}M-29 -16C-27 -48 -12 -52 -7 -60L0 -108L7 -60C12 -52 27 -48 29 -16z${each([-62, 62], (x) => `M${x - 13} 0C${x - 12} -20 ${x - 4} -22 ${x} -54C${x + 4} -22 ${x + 12} -20 ${x + 13} 0z`)}`,
    light: arch(0, 10, 16, -16),
  },
  {
    words: /pagoda|stupa|塔/,
    region: "east",
    palette: "clay",
    body:
      each(
        [0, 1, 2, 3, 4],
        (n) => box(-17 + n * 2.5, -18 * n - 18, 34 - n * 5, 18) + eaves(-18 * n - 16, 31 - n * 3.5, 8),
      ) + box(-1, -108, 2, 14),
    light: arch(0, 8, 11) + each([1, 2, 3], (n) => arch(0, 4, 6, -18 * n - 7)),
  },
  {
    words: /theme|amusement|playground|water park|games|family|乐园|游乐|游玩/,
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
    region: "east",
    palette: "clay",
    body:
      box(-52, -6, 104, 6) + box(-38, -36, 76, 31) + eaves(-34, 60, 15) + box(-25, -62, 50, 16) + eaves(-60, 44, 21),
    light: each([-27, -6, 15], (x) => box(x, -27, 12, 21)),
  },
  {
    words: /palace|宫/,
    region: "east",
    palette: "clay",
    body: `M-74 0L-69 -30H69L74 0z${box(-42, -48, 84, 19)}${eaves(-46, 62, 11)}${box(-34, -66, 68, 12)}${eaves(-64, 54, 18)}`,
    light:
      arch(0, 16, 22) + arch(-34, 12, 17) + arch(34, 12, 17) + each([-32, -18, -4, 10, 24], (x) => box(x, -41, 8, 8)),
  },
  {
    words: /wall|fort|castle|gate|长城|城墙|城堡|关隘/,
    region: "east",
    palette: "ochre",
    body: `${box(-100, -24, 200, 30)}${each([-100, -84, -68, -52, 42, 58, 74, 90], (x) => box(x, -31, 10, 8))}M-34 4L-29 -50H29L34 4z${box(-19, -66, 38, 17)}${eaves(-64, 36, 15)}`,
    light: arch(0, 20, 30) + each([-12, -3, 6], (x) => box(x, -59, 6, 7)),
  },
  {
    words: /tomb|mausole|cemeter|陵|墓/,
    region: "east",
    palette: "moss",
    body: `M-78 0L-30 -48H30L78 0z${each([-88, 88], (x) => `M${x - 8} 0Q${x - 9} -24 ${x} -44Q${x + 9} -24 ${x + 8} 0z`)}`,
    light: arch(0, 12, 28) + box(-11, -4, 22, 4),
  },
  {
    words: /archaeo|ruin|遗址|遗迹/,
    palette: "ochre",
    body: "M-76 0V-30h14v-14h16v-12h18v22h12v14h10V0zM22 0Q4 -30 26 -44l-4 -10h32l-4 10Q72 -30 54 0z",
    light: each([-12, -24], (y) => box(-76, y, 58, 1.5)) + box(20, -32, 36, 2.5) + box(21, -25, 34, 1.5),
  },
  {
    words: /\bart\b|galler|美术|艺术/,
    palette: "plum",
    body: box(-38, -84, 76, 56),
    light: `M-31 -35l18 -24l12 14l9 -9l23 19z${disc(18, -68, 6)}`,
    line: "M-16 -28L-26 0M16 -28L26 0M0 -84v-10M-22 -12h44",
  },
  {
    words: /museum|exhibit|博物|纪念馆|展|科技/,
    palette: "lake",
    body: `${box(-30, -26, 60, 26)}M-11 -27Q-30 -52 -9 -66L-12 -78H12L9 -66Q30 -52 11 -27z`,
    light: box(-17, -54, 34, 2.5) + box(-17, -47, 34, 1.5) + box(-12, -17, 24, 7),
    line: "M-33 -26V-90H33V-26",
  },
  {
    words: /librar|universit|campus|图书|大学|书院|书店/,
    palette: "plum",
    body: "M0 -4Q-24 -16 -56 -10V-66Q-24 -72 0 -58Q24 -72 56 -66V-10Q24 -16 0 -4z",
    light: box(-1, -57, 2, 52) + each([-52, -41, -30], (y) => box(-46, y, 34, 2) + box(12, y, 34, 2)),
  },
  {
    words: /aquari|海洋馆|水族|海底世界/,
    palette: "lake",
    water: true,
    body: "M-54 -42Q-14 -82 30 -46L56 -64Q48 -42 56 -20L30 -38Q-14 -2 -54 -42z",
    light: disc(-34, -46, 3.5),
  },
  {
    words: /zoo|wildlife|动物/,
    palette: "moss",
    body: `M-28 -14Q-22 -50 0 -50Q22 -50 28 -14Q26 0 12 -4Q0 -8 -12 -4Q-26 0 -28 -14z${each([-1, 1], (side) => disc(side * 38, -50, 11) + disc(side * 15, -72, 12))}`,
  },
  {
    words: /garden|园林|花|植物/,
    region: "east",
    palette: "moss",
    body: `${box(-52, -6, 68, 6)}${box(-41, -42, 4, 37)}${box(1, -42, 4, 37)}${box(-40, -18, 44, 2)}M-60 -48Q-32 -46 -18 -76Q-4 -46 24 -48Q20 -40 10 -40H-46Q-56 -40 -60 -48z${disc(-18, -77, 3)}${tree(50, 38, 18)}`,
  },
  {
    words: /bridge|桥/,
    palette: "lake",
    water: true,
    body: "M-92 0V-16Q0 -74 92 -16V0z",
    light: arch(0, 44, 34) + arch(-48, 26, 21) + arch(48, 26, 21),
  },
  {
    words: /waterfall|瀑/,
    palette: "lake",
    water: true,
    body: `M-92 2L-72 -44L-54 -50L-44 -80L-18 -84L18 -82L40 -88L54 -52L72 -42L92 2z${tree(-58, 72, 10)}`,
    light: `M-15 -85H15Q20 -40 20 -8H-20Q-20 -40 -15 -85z${each([-24, -8, 8, 24], (x) => disc(x, -7, 10))}`,
    over: box(-9, -72, 1.5, 34) + box(0, -56, 1.5, 34) + box(8, -76, 1.5, 28),
  },
  {
    words: /spring|\bspa\b|泉/,
    palette: "lake",
    body: `M-62 0Q-66 -30 -44 -32H44Q66 -30 62 0z${disc(-62, -12, 13)}${disc(66, -9, 10)}`,
    light: "M-48 -22a48 7 0 1 1 96 0a48 7 0 1 1 -96 0z",
    line: each([-22, 0, 22], (x) => `M${x} -42q-9 -11 0 -22t0 -22`),
  },
  {
    words: /beach|海滩|沙滩/,
    palette: "ochre",
    water: true,
    body: `M-84 2Q-10 -26 84 2zM-58 -56Q-26 -106 30 -74z${disc(44, -17, 9)}`,
    line: "M-18 -84L-2 -8",
  },
  {
    words: /cave|洞/,
    palette: "plum",
    body: "M-96 0L-70 -52L-34 -80L16 -88L62 -60L96 0z",
    light: arch(0, 62, 58),
    over: "M-20 -52l6 24l6 -32zM2 -60l6 20l6 -18zM12 0l7 -20l7 20z",
  },
  {
    words: /campsite|camping|outdoor|露营|营地/,
    palette: "moss",
    body: `M-62 0L-12 -72L38 0zM44 -10L62 -66L80 -10z${box(60.5, -11, 3, 11)}`,
    light: "M-28 0L-12 -40L4 0z",
  },
  {
    words: /lake|river|water|coast|island|wetland|harbour|\bdam\b|lighthouse|湖|河|海滨|岛|湿地|水库/,
    palette: "lake",
    water: true,
    body: "M-36 -10H38L26 2H-26zM-3 -14V-84Q32 -62 34 -14zM-8 -14V-64Q-28 -46 -30 -14z",
  },
  {
    words: /mountain|hill|canyon|volcan|glacier|landform|viewpoint|winter sport|山|峡|地貌|峰/,
    palette: "lake",
    body: "M-110 8L-48 -56L-26 -36L14 -96L56 -40L70 -52L122 8z",
    light: "M14 -90L31 -67L21 -71L13 -61L7 -72L-1 -68z",
  },
  {
    words: /park|garden|forest|natur|grass|farm|countryside|golf|公园|森林|自然|草原|风景|农/,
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
    words: /perform|theat|festival|cinema|night|opera|music|entertain|演|剧|夜|娱乐/,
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
    region: "east",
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
    words: /monument|memorial|square|histor|cultur|纪念|碑|广场|古迹|人文|文物/,
    region: "east",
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
  {
    words: /wall|fort|castle|gate/,
    palette: "ochre",
    body: `${box(-36, -44, 72, 44)}${each([-58, 34], (x) => box(x, -70, 24, 70) + each([-2, 8, 18], (by) => box(x + by, -78, 8, 12)))}${each([-28, -12, 4, 20], (x) => box(x, -51, 8, 8))}`,
    light: arch(0, 20, 28) + each([-46, 46], (x) => arch(x, 6, 12, -46)),
  },
  {
    words: /palace|street|house|building|town|village|residen/,
    palette: "ochre",
    body: "M-70 0V-44l21 -20l21 20V0zM-24 0V-60L0 -86L24 -60V0zM28 0V-38l21 -20l21 20V0z",
    light:
      arch(0, 12, 20) + each([-59, -46, 39, 52], (x) => box(x, -32, 7, 11)) + each([-12, 4], (x) => box(x, -52, 8, 13)),
  },
  {
    words: /monument|memorial|square|tomb|mausole|cemeter|temple|shrine|histor|cultur/,
    isVague: true,
    palette: "clay",
    body: `${box(-34, -7, 68, 7)}${box(-20, -22, 40, 16)}M-11 -22L-7 -86L0 -98L7 -86L11 -22z${tree(-62, 24, 13)}${tree(62, 24, 13)}`,
    light: box(-11, -17, 22, 6),
  },
];

export const SIGNPOST = {
  palette: "moss",
  body: `${box(-2, -80, 4, 80)}M-22 -74H28l9 8l-9 8H-22zM22 -52H-28l-9 8l9 8H22z${tree(62, 26, 14)}`,
};
