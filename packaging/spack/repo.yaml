repo:
  namespace: waveprof
