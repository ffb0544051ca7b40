# Each kernel against the roofs of arithmetic and bandwidth.

panels:
  - id: 4
    key: roof
    title: Roofline
    tables:
      - id: 1
        title: Roofline
        kind: roofline
