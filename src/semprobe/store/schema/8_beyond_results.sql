-- The results that go beyond the papers, which are also recorded in data/results.
-- An entry is a model with a method, or a baseline with no subject.

CREATE TABLE beyond_agreement (
    board TEXT REFERENCES beyond_boards,
    entry TEXT,
    subject TEXT REFERENCES subjects,
    method TEXT NOT NULL REFERENCES beyond_methods,
    n INTEGER NOT NULL,
    r DOUBLE CHECK (r BETWEEN -1 AND 1),
    low DOUBLE,
    high DOUBLE,
    PRIMARY KEY (board, entry)
);
COMMENT ON TABLE beyond_agreement IS 'The scoreboard: each entry against people, item by item.';

CREATE TABLE beyond_differences (
    board TEXT REFERENCES beyond_boards,
    entry TEXT,
    other TEXT CHECK (entry < other),
    estimate DOUBLE,
    low DOUBLE,
    high DOUBLE,
    PRIMARY KEY (board, entry, other)
);
COMMENT ON TABLE beyond_differences IS
    'The paired difference between every two entries of a board, once each.';

CREATE VIEW beyond_leads AS
FROM beyond_differences
UNION ALL
SELECT board, other, entry, -estimate, -high, -low FROM beyond_differences;
COMMENT ON VIEW beyond_leads IS 'The paired differences, in both directions.';

CREATE TABLE beyond_ceilings (
    board TEXT PRIMARY KEY REFERENCES beyond_boards,
    n INTEGER NOT NULL,
    answers_per_item DOUBLE NOT NULL,
    reliability DOUBLE NOT NULL CHECK (reliability BETWEEN 0 AND 1),
    ceiling DOUBLE NOT NULL,
    low DOUBLE,
    high DOUBLE
);
COMMENT ON TABLE beyond_ceilings IS 'People''s split-half reliability, and the ceiling that it sets.';

CREATE TABLE beyond_specifications (
    claim TEXT REFERENCES beyond_claims,
    specification INTEGER,
    subject TEXT NOT NULL REFERENCES subjects,
    cue TEXT REFERENCES telicity_cues,  -- this and the other choices are null where they do not arise
    words TEXT,
    data TEXT REFERENCES telicity_versions,
    items TEXT,
    statement TEXT,
    measure TEXT,
    prior TEXT,
    wording TEXT,
    pooling TEXT,
    layer TEXT,
    k INTEGER,
    controls TEXT,
    attention TEXT,
    scale TEXT NOT NULL CHECK (scale IN ('share', 'log-odds', 'correlation')),
    estimate DOUBLE,
    low DOUBLE,
    high DOUBLE,
    outcome TEXT NOT NULL CHECK (outcome IN ('supports', 'unclear', 'contradicts', 'no fit')),
    PRIMARY KEY (claim, specification)
);
COMMENT ON TABLE beyond_specifications IS 'Each headline claim under each combination of choices.';

CREATE TABLE beyond_share_effects (
    subject TEXT REFERENCES subjects,
    version TEXT REFERENCES telicity_versions,
    cue TEXT REFERENCES telicity_cues,
    factor TEXT CHECK (factor IN ('cue', 'unit')),
    share DOUBLE NOT NULL CHECK (share BETWEEN -1 AND 1),
    PRIMARY KEY (subject, version, cue, factor)
);
COMMENT ON TABLE beyond_share_effects IS
    'What the two factors of each ablation do to the share of "for", for people and the paper''s models.';

CREATE VIEW beyond_ablations AS
WITH factors AS (
    SELECT subject, version, cue, warning, loglik, unnest(['cue', 'unit']) AS factor,
        unnest([cue_chisq, unit_chisq]) AS chisq, unnest([cue_df, unit_df]) AS df,
        unnest([cue_effect, unit_effect]) AS log_odds
    FROM telicity_fits WHERE is_main AND cue != 'unit'
)
SELECT subject, version, cue, factor, chisq, df, chisq - 2 * df AS aic,
    chisq / (chisq - 2 * loglik) AS deviance_share, log_odds, share, warning
FROM factors JOIN beyond_share_effects USING (subject, version, cue, factor);
COMMENT ON VIEW beyond_ablations IS 'The ablations of the main fits, with effect sizes.';

CREATE TABLE beyond_statement_scores (
    subject TEXT REFERENCES subjects,
    method TEXT REFERENCES beyond_methods,
    question TEXT REFERENCES generics_questions,
    item INTEGER REFERENCES generics_items,
    score DOUBLE,
    PRIMARY KEY (subject, method, question, item)
);
COMMENT ON TABLE beyond_statement_scores IS
    'The generics paper''s items, by log-probability and under our wordings of the prompt.';

CREATE TABLE beyond_scale_use (
    subject TEXT REFERENCES subjects,
    method TEXT REFERENCES beyond_methods,
    statements INTEGER NOT NULL,
    other DOUBLE NOT NULL,
    mean_true DOUBLE,
    mean_false DOUBLE,
    right_side DOUBLE NOT NULL,
    ordered DOUBLE NOT NULL,
    passed BOOLEAN NOT NULL,
    PRIMARY KEY (subject, method)
);
COMMENT ON TABLE beyond_scale_use IS
    'As generics_scale_use, for our wordings. Ratings on the reversed scale are negated.';

CREATE TABLE beyond_scores (
    subject TEXT REFERENCES subjects,
    method TEXT REFERENCES beyond_methods,
    id TEXT,
    score DOUBLE,
    PRIMARY KEY (subject, method, id)
);
COMMENT ON TABLE beyond_scores IS 'The models'' scores for each row of the three new sets.';

CREATE TABLE beyond_effects (
    subject TEXT REFERENCES subjects,
    measure TEXT CHECK (measure IN ('probabilities', 'choices')),
    words TEXT,
    cue TEXT,
    quantity TEXT,
    n INTEGER NOT NULL,
    estimate DOUBLE NOT NULL,
    low DOUBLE NOT NULL,
    high DOUBLE NOT NULL,
    PRIMARY KEY (subject, measure, words, cue, quantity)
);
COMMENT ON TABLE beyond_effects IS 'The effects of cue and time unit in the new telicity pairs.';

CREATE TABLE beyond_templates (
    subject TEXT REFERENCES subjects,
    measure TEXT CHECK (measure IN ('probabilities', 'choices')),
    words TEXT,
    cue TEXT REFERENCES telicity_cues,
    template TEXT,
    effect DOUBLE NOT NULL CHECK (effect BETWEEN -1 AND 1),
    PRIMARY KEY (subject, measure, words, cue, template)
);
COMMENT ON TABLE beyond_templates IS 'A cue''s effect in each of its templates.';

CREATE TABLE beyond_pairs (
    items TEXT CHECK (items IN ('paper', 'new')),
    entry TEXT,
    subject TEXT REFERENCES subjects,
    method TEXT NOT NULL REFERENCES beyond_methods,
    n INTEGER NOT NULL,
    ordered DOUBLE NOT NULL CHECK (ordered BETWEEN 0 AND 1),
    low DOUBLE NOT NULL,
    high DOUBLE NOT NULL,
    PRIMARY KEY (items, entry)
);
COMMENT ON TABLE beyond_pairs IS 'How often the principled property of a pair scores higher.';

CREATE TABLE beyond_answers (
    subject TEXT REFERENCES subjects,
    method TEXT REFERENCES beyond_methods,
    id TEXT,
    leads TEXT CHECK (leads IN ('first', 'second')),
    share DOUBLE NOT NULL CHECK (share BETWEEN 0 AND 1),
    answered DOUBLE NOT NULL,
    PRIMARY KEY (subject, method, id, leads)
);
COMMENT ON TABLE beyond_answers IS 'The instruction models'' answers to each question on inference.';

CREATE TABLE beyond_inference (
    subject TEXT REFERENCES subjects,
    method TEXT REFERENCES beyond_methods,
    test TEXT REFERENCES beyond_tests,
    n INTEGER NOT NULL,
    effect DOUBLE NOT NULL CHECK (effect BETWEEN -1 AND 1),
    low DOUBLE NOT NULL,
    high DOUBLE NOT NULL,
    p DOUBLE CHECK (p BETWEEN 0 AND 1),
    accuracy DOUBLE NOT NULL,
    both_right DOUBLE NOT NULL CHECK (both_right <= accuracy),
    p_holm DOUBLE NOT NULL,
    sensitive BOOLEAN NOT NULL,
    draws BOOLEAN NOT NULL,
    bias DOUBLE,  -- this and the next two are null for a blank
    uncontrolled DOUBLE,
    answered DOUBLE,
    PRIMARY KEY (subject, method, test)
);
COMMENT ON TABLE beyond_inference IS 'Each model and format on each test of inference.';
