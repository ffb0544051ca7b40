# The machine and the GPU that made the recording.

panels:
  - id: 1
    key: sysinfo
    title: System Info
    tables:
      - id: 1
        title: System Info
        file: 1.1.csv
        kind: system
