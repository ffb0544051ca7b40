# Which kernels took the time.

panels:
  - id: 0
    key: topstats
    title: Top Stats
    tables:
      - id: 1
        title: Top Kernels
        kind: kernels

      - id: 2
        title: Dispatch List
        kind: dispatches
