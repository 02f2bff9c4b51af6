# lme4's and ordinal's own fits to the files in this folder, for test_crossed.py. No build needs R.
#   micromamba create -p DIR -c conda-forge r-base r-lme4 r-lmertest r-ordinal
#   cd tests/lme4 && DIR/bin/Rscript fit.R
library(lmerTest)

# The default tolerance of the inner loop leaves standard errors wrong in the third digit.
tight <- glmerControl(optimizer = "bobyqa", tolPwrss = 1e-12)

# Each coefficient is a level less the one before it. Two levels become the numbers -0.5 and 0.5.
steps <- function(column) {
  levels <- factor(column)
  if (nlevels(levels) < 3) return(as.numeric(levels) - 1.5)
  contrasts(levels) <- MASS::contr.sdif(nlevels(levels))
  levels
}

fit_case <- function(case) {
  rows <- read.csv(paste0(case$data, ".csv"))
  rows$condition <- steps(rows$condition)
  rows$control <- steps(rows$control)
  linear <- case$family == "linear"
  fit <- function(formula, reml) {
    if (case$family == "ordinal") return(ordinal::clmm(formula, data = rows, link = "probit"))
    if (linear) lmer(formula, rows, REML = reml) else glmer(formula, rows, binomial, control = tight)
  }
  formula <- as.formula(case$fitted)
  if (case$family == "ordinal") {  # clmm has no `||`, and its groups must be factors
    formula <- as.formula(gsub("\\(1 \\+ (\\S+) \\|\\| (\\w+)\\)", "(1 | \\2) + (0 + \\1 | \\2)", case$fitted))
    rows <- transform(rows, participant = factor(participant), item = factor(item))
  }
  full <- fit(formula, TRUE)
  found <- coef(summary(full))
  found <- found[!grepl("|", rownames(found), fixed = TRUE), ]  # less an ordinal model's thresholds
  without <- update(formula, paste(". ~ . -", case$term))
  data.frame(
    case = case$case,
    coefficient = rownames(found),
    estimate = found[, "Estimate"],
    se = found[, "Std. Error"],
    df = if (linear) found[, "df"] else NA,
    chisq = 2 * as.numeric(logLik(fit(formula, FALSE)) - logLik(fit(without, FALSE))),
    lme4 = as.character(packageVersion("lme4"))
  )
}

cases <- read.csv("cases.csv")
values <- do.call(rbind, lapply(split(cases, seq_len(nrow(cases))), fit_case))
write.csv(format(values, digits = 7, trim = TRUE), "values.csv", row.names = FALSE, quote = FALSE)
