# The derived variables of rocprofiler-compute, for panels written for it: there `$name` falls back
# to a term. They keep its definitions, right or wrong, and no metric of ours uses them.

terms:
  GRBM_GUI_ACTIVE_PER_XCD: GRBM_GUI_ACTIVE / $num_xcd
  GRBM_COUNT_PER_XCD: GRBM_COUNT / $num_xcd
  GRBM_SPI_BUSY_PER_XCD: GRBM_SPI_BUSY / $num_xcd
  hbmBandwidth: hbm_peak
  kernelBusyCycles: ROUND(AVG(Duration / 1000 * $max_sclk), 0)

  # Not a count of CUs; cu.busy is.
  busy_simds: ROUND(AVG(4 * SQ_BUSY_CU_CYCLES / GRBM_GUI_ACTIVE_PER_XCD), 0)
  numActiveCUs: >-
    TO_INT(MIN(busy_simds / $max_waves_per_cu * 8 + MIN(MOD(busy_simds, $max_waves_per_cu), 8),
    $cu_per_gpu))

  # Its names before and after version 3.3.
  hbm_bw: hbm_peak
  num_memory_channels: $num_hbm_channels

  # Those of Omniperf 1.x.
  hbmBW: hbm_peak
  sclk: $max_sclk
  numCU: $cu_per_gpu
  numSE: $se_per_gpu
  numSQC: $sqc_per_gpu
  maxWavesPerCU: $max_waves_per_cu
  L2Banks: $total_l2_chan
  LDSBanks: $lds_banks_per_cu
  BeginNs: Start_Timestamp
  EndNs: End_Timestamp
  grd: Grid_Size
  wgr: Workgroup_Size
  lds: LDS_Per_Workgroup
  scr: Scratch_Per_Workitem
  vgpr: Arch_VGPR
  arch_vgpr: Arch_VGPR
  accum_vgpr: Accum_VGPR
  sgpr: SGPR

  # Measured roofs are no input to formulas, so these cells stay empty; `roofline` shows them.
  FP16Flops_empirical_peak: None
  FP32Flops_empirical_peak: None
  FP64Flops_empirical_peak: None
  MFMAF8Flops_empirical_peak: None
  MFMAF16Flops_empirical_peak: None
  MFMABF16Flops_empirical_peak: None
  MFMAF32Flops_empirical_peak: None
  MFMAF64Flops_empirical_peak: None
  MFMAI8Ops_empirical_peak: None
  HBMBw_empirical_peak: None
  L2Bw_empirical_peak: None
  L1Bw_empirical_peak: None
  LDSBw_empirical_peak: None
