Panel Config:
  id: 3000
  title: Mine
  metrics_description: { Waves: How many }
  data source:
  - raw_csv_table: { id: 1, source: pmc_kernel_top.csv }
  - metric_table:
      id: 3001
      title: Waves
      header: { metric: Metric, avg: Avg, unit: Unit, tips: Tips }
      metric:
        Waves:
          avg: >
            AVG(SQ_ACCUM_PREV_HIRES
            / $denom)
          unit: (Waves + $normUnit)
          coll_level: SQ_LEVEL_WAVES
        "Hits ::_1": { avg: "SUM(TCC_HIT[::_1])", tips: text }
        placeholder_range: { "::_1": 2 }
  - metric_table:
      id: 3002
      cli_style: simple_box
      header: { metric: Channel, expr: Expression }
      metric:
        "::_1": { expr: "TCC_REQ[::_1]" }
        placeholder_range: { "::_1": $total_l2_chan }
