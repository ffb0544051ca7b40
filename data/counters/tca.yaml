# Counters of the arbiter in front of the L2 channels.
# Event ids are those of rocprofiler-sdk 1.0.

counters:
  TCA:
    summed: true
    not_summed:
      TCA_BUSY: gfx908
      TCA_CYCLE: gfx908
    events:
      TCA_BUSY: { gfx908..gfx950: 2 }
      TCA_CYCLE: { gfx908..gfx950: 1 }
