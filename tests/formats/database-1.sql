-- A file of version 1 of the schema, with one made-up run. Users have such files, so never edit this:
-- every release must go on adding runs to it.
PRAGMA application_id = 0x57415645;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL,        -- --label, else the workload's name, else the path
    path TEXT NOT NULL,
    added_at TEXT NOT NULL,     -- UTC, as 2026-01-31T12:00:00Z
    recorded_at TEXT,           -- as the profiler wrote it
    gpu_arch TEXT,
    gpu_model TEXT,
    selection TEXT,             -- the filters, as given
    normal_unit TEXT NOT NULL,  -- what counts are divided by
    average TEXT NOT NULL,      -- pooled or dispatch
    dispatches INTEGER NOT NULL,
    total_ns REAL,
    synthetic INTEGER NOT NULL,
    has_dispatch_values INTEGER NOT NULL,
    waveprof_version TEXT NOT NULL
);
INSERT INTO runs VALUES(1,'test','k','2026-01-31T12:00:00Z',NULL,'gfx90a','MI250',NULL,'per_kernel','pooled',1,3000.0,0,1,'0.1.0');
CREATE TABLE facts (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    value,                      -- a number or text
    origin TEXT NOT NULL,       -- recorded, filled, repaired or corrected
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;
INSERT INTO facts VALUES(1,'cu_per_gpu',104,'recorded');
INSERT INTO facts VALUES(1,'gpu_arch','gfx90a','recorded');
CREATE TABLE notices (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    code TEXT NOT NULL,
    message TEXT NOT NULL
);
CREATE TABLE kernels (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);
INSERT INTO kernels VALUES(1,'A');
CREATE TABLE run_kernels (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    kernel_id INTEGER NOT NULL REFERENCES kernels,
    place INTEGER NOT NULL,     -- by time, from 0: what -k takes
    dispatches INTEGER NOT NULL,
    total_ns REAL,
    mean_ns REAL,
    median_ns REAL,
    percent REAL,
    PRIMARY KEY (run_id, kernel_id)
) WITHOUT ROWID;
INSERT INTO run_kernels VALUES(1,1,0,1,3000.0,3000.0,3000.0,100.0);
CREATE TABLE dispatches (
    id INTEGER PRIMARY KEY,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    kernel_id INTEGER NOT NULL REFERENCES kernels,
    dispatch INTEGER NOT NULL,  -- as recorded: what -d takes
    node TEXT,
    rank INTEGER NOT NULL,
    gpu INTEGER NOT NULL,
    queue INTEGER NOT NULL,
    start_ns INTEGER,
    duration_ns REAL,
    grid_size INTEGER,
    workgroup_size INTEGER,
    lds_per_workgroup INTEGER,
    scratch_per_workitem INTEGER,
    arch_vgpr INTEGER,
    accum_vgpr INTEGER,
    sgpr INTEGER,
    estimated INTEGER NOT NULL  -- some of its counters are means of other dispatches
);
INSERT INTO dispatches VALUES(1,1,1,0,'host',0,0,0,1000000,3000.0,4096,256,0,0,8,0,16,0);
CREATE TABLE metrics (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,          -- l2.hit_rate; with [3] for a channel; or a counter's name
    name TEXT NOT NULL,
    unit TEXT NOT NULL,
    formula TEXT NOT NULL,      -- empty for a counter
    description TEXT NOT NULL,
    UNIQUE (key, unit, formula)
);
INSERT INTO metrics VALUES(1,'l2.hit_rate','L2 Cache Hit Rate','%','100 * l2.hits / (l2.hits + l2.misses)','Requests that the L2 served without going to the fabric. A low rate matters only if the kernel reads data more than once.');
CREATE TABLE metric_values (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    kernel_id INTEGER REFERENCES kernels, -- NULL for the whole run
    metric_id INTEGER NOT NULL REFERENCES metrics,
    avg REAL,
    min REAL,
    median REAL,
    max REAL,
    peak REAL,
    pct_of_peak REAL,
    dispatches INTEGER NOT NULL, -- that the average covers
    in_doubt INTEGER NOT NULL,
    note TEXT                   -- why it is missing or in doubt
);
INSERT INTO metric_values VALUES(1,NULL,1,75.0,75.0,75.0,75.0,100.0,75.0,1,0,NULL);
INSERT INTO metric_values VALUES(1,1,1,75.0,75.0,75.0,75.0,100.0,75.0,1,0,NULL);
CREATE TABLE dispatch_values (
    dispatch_id INTEGER NOT NULL REFERENCES dispatches ON DELETE CASCADE,
    metric_id INTEGER NOT NULL REFERENCES metrics,
    value REAL NOT NULL,
    PRIMARY KEY (dispatch_id, metric_id)
) WITHOUT ROWID;
INSERT INTO dispatch_values VALUES(1,1,75.0);
CREATE INDEX dispatches_by_kernel ON dispatches (run_id, kernel_id);
CREATE INDEX metric_values_by_run ON metric_values (run_id, kernel_id, metric_id);
CREATE VIEW kernel_times AS
SELECT r.id AS run_id, r.label, r.added_at, r.gpu_arch, r.gpu_model, r.synthetic, k.name AS kernel,
       t.place, t.dispatches, t.total_ns, t.mean_ns, t.median_ns, t.percent,
       (SELECT max(grid_size) FROM dispatches d
        WHERE d.run_id = t.run_id AND d.kernel_id = t.kernel_id) AS largest_grid
FROM run_kernels t JOIN runs r ON r.id = t.run_id JOIN kernels k ON k.id = t.kernel_id;
CREATE VIEW kernel_history AS
SELECT run_id, label, added_at, gpu_arch, gpu_model, synthetic, kernel, largest_grid, dispatches,
       median_ns, lag(run_id) OVER earlier AS previous_run_id,
       100 * (median_ns / lag(median_ns) OVER earlier - 1) AS change_percent
FROM kernel_times
WINDOW earlier AS (PARTITION BY kernel, largest_grid, gpu_arch, gpu_model, synthetic ORDER BY run_id);
CREATE VIEW run_metrics AS
SELECT r.id AS run_id, r.label, r.added_at, r.synthetic, m.key, m.name, m.unit, v.avg, v.min,
       v.median, v.max, v.peak, v.pct_of_peak, v.dispatches, v.in_doubt, v.note
FROM metric_values v JOIN runs r ON r.id = v.run_id JOIN metrics m ON m.id = v.metric_id
WHERE v.kernel_id IS NULL;
CREATE VIEW kernel_metrics AS
SELECT r.id AS run_id, r.label, r.added_at, r.synthetic, k.name AS kernel, m.key, m.name, m.unit,
       v.avg, v.min, v.median, v.max, v.peak, v.pct_of_peak, v.dispatches, v.in_doubt, v.note
FROM metric_values v JOIN runs r ON r.id = v.run_id JOIN kernels k ON k.id = v.kernel_id
     JOIN metrics m ON m.id = v.metric_id;
CREATE VIEW dispatch_metrics AS
SELECT r.id AS run_id, r.label, r.synthetic, k.name AS kernel, d.dispatch, d.node, d.rank, d.gpu,
       d.duration_ns, d.estimated, m.key, m.unit, v.value
FROM dispatch_values v JOIN dispatches d ON d.id = v.dispatch_id JOIN runs r ON r.id = d.run_id
     JOIN kernels k ON k.id = d.kernel_id JOIN metrics m ON m.id = v.metric_id;
COMMIT;
