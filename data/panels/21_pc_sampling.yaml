# Where in the code the waves were found.

panels:
  - id: 21
    key: pc_sampling
    title: PC Sampling
    tables:
      - id: 1
        title: PC Sampling
        kind: samples
