-- grounds: whether the finding claims a defect, the decision's evidence, and the second opinion.
ALTER TABLE finding
    ADD grounds  jsonb,
    ADD severity text;
