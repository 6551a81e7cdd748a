// The scenes that the playground offers, as text that is pleasant to edit.
const EXAMPLES = {
  Network: `{
  "width": 720, "height": 450, "background": "#0c0e16",
  "layers": [
    {"name": "haze", "items": [
      {"quads": {"centers": [190, 270, 390, 170, 560, 290],
                 "radius": [80], "aa": [80],
                 "color": ["#22d3ee38", "#a78bfa38", "#fb718538"]}}
    ]},
    {"name": "graph", "items": [
      {"lines": {"points": [190, 270, 100, 200,  190, 270, 120, 350,
                            190, 270, 270, 350,  390, 170, 310, 90,
                            390, 170, 480, 80,   390, 170, 410, 290,
                            560, 290, 640, 210,  560, 290, 600, 370,
                            270, 350, 410, 290,  410, 290, 560, 290],
                 "width": [1.5], "color": ["#94a3b870"]}},
      {"glowStroke": {"points": [190, 270, 390, 170, 560, 290],
                      "width": 2, "color": "#22d3ee", "ground": "DARK"}},
      {"quads": {"centers": [100, 200, 120, 350, 270, 350, 310, 90,
                             480, 80, 410, 290, 640, 210, 600, 370],
                 "radius": [5], "color": ["#cbd5e1"]}},
      {"quads": {"centers": [190, 270, 390, 170, 560, 290],
                 "radius": [11, 14, 11],
                 "color": ["#22d3ee", "#a78bfa", "#fb7185"]}},
      {"quads": {"shape": "RING", "centers": [390, 170],
                 "radius": [23], "inner": [21.5], "color": ["#a78bfa"]}}
    ]}
  ]
}
`,
  Shapes: `{
  "width": 720, "height": 240, "background": "#f2efe9",
  "layers": [{"items": [
    {"quads": {"shape": "CIRCLE", "centers": [100, 120],
               "radius": [48], "color": ["#e4572e"]}},
    {"quads": {"shape": "RING", "centers": [230, 120],
               "radius": [48], "inner": [28], "color": ["#17bebb"]}},
    {"quads": {"shape": "SQUARE", "centers": [360, 120],
               "radius": [46], "inner": [14], "color": ["#ffb703"]}},
    {"quads": {"shape": "TRIANGLE", "centers": [490, 120],
               "radius": [46], "color": ["#2e4057"]}},
    {"quads": {"shape": "DIAMOND", "centers": [620, 120],
               "radius": [52], "color": ["#76b041"]}}
  ]}]
}
`,
  // One bad vertex, which the scan's spoke score exists to catch.
  "A fault": `{
  "width": 720, "height": 450, "background": "#0c0e16",
  "layers": [{"items": [
    {"quads": {"shape": "SQUARE", "centers": [300, 260, 470, 260],
               "radius": [60], "inner": [14],
               "color": ["#1d4ed8", "#0f766e"]}},
    {"lines": {"width": [1.5], "color": ["#e2e8f0"], "points": [
${[[700, 40], [690, 130], [700, 260], [680, 410], [520, 430], [370, 430], [230, 430], [90, 420]]
    .map(([x, y]) => `      70, 60, ${x}, ${y}`).join(",\n")}
    ]}}
  ]}]
}
`,
};
