constants: { k: { gfx908..gfx90a: 1, default: 2 } }
units: { u: { kind: count, dimension: "1" } }
terms: { t: SQ_WAVES * $k }
metrics:
  my.a: &a { name: A, unit: u, formula: t + my.b, peak: $k, range: [0, null], better: lower }
  my.b: { formula: { gfx94x: t }, absent: { gfx908: why }, spread: my.c, on_request: [gfx950] }
  my.c: { <<: *a, formula: "TCC_HIT[c]", normalised: true }
panels:
  - id: 2
    title: T
    tables:
      - { id: 1, columns: [Avg, Peak], rows: [my.a, { key: my.b, on: gfx94x, added: true }] }
      - { id: 2, channels: { Hits: my.c }, file: a.csv }
