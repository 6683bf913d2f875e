package io.reviewloop.loop.eval;

import io.reviewloop.loop.eval.LabelledComment.Labeller;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.database.VisibilitySql;
import io.reviewloop.platform.database.VisibleRepositories;
import io.reviewloop.review.Action;
import io.reviewloop.review.Attribution;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads the triage decisions that can serve as labels for evaluating a judge. */
@Component
public record LabelledCommentStore(SqlClient sql) {
    /**
     * Omits decisions by built-in rules, which do not judge the comment, and "unsure", which is also the result when a
     * judge fails. A finding that a person or an agent decided gets their label or none.
     */
    public List<LabelledComment> list(
            VisibleRepositories visible, @Nullable String repository, boolean peopleOnly, long afterId, int limit) {
        String statement = """
                SELECT finding.*, loop.owner || '/' || loop.name AS repo, loop.url AS pull_request, loop.title
                FROM finding JOIN loop ON loop.id = finding.loop_id
                WHERE finding.id > ?
                  AND (grounds -> 'secondOpinionDue') IS DISTINCT FROM 'true'
                  AND lower(loop.owner || '/' || loop.name) = lower(coalesce(?, loop.owner || '/' || loop.name))
                  AND (rule = ? OR (NOT ? AND (rule = ? OR (NOT ruled AND (rule = ? OR rule NOT LIKE 'rail.%') AND rule <> 'escalate.unsure'))))
                  AND\s""" + VisibilitySql.LOOP + " ORDER BY finding.id LIMIT ?";
        return sql.prepare(
                        statement,
                        afterId,
                        repository,
                        BuiltInRule.PERSON.id(),
                        peopleOnly,
                        Decision.AGENT_RULE,
                        BuiltInRule.FIXER_DECLINED.id(),
                        visible,
                        limit)
                .query(ResultRow.mapper(LabelledCommentStore::comment))
                .list();
    }

    private static LabelledComment comment(ResultRow row) throws SQLException {
        String rule = row.text("rule");
        Action action = row.enumValue("action", Action.class);
        Labeller labeller = labellerOf(rule);
        // Only a judge says whether there is a defect. A manual decision gives no reason, and an escalation leaves the
        // question open.
        Boolean defect = (labeller != Labeller.JUDGE || action == Action.ESCALATE)
                ? null
                : Boolean.valueOf(rule.startsWith("fix.defect"));
        return new LabelledComment(
                String.valueOf(row.id("id")),
                row.text("repo"),
                row.text("pull_request"),
                row.text("title"),
                row.text("path"),
                row.objectOrNull("line", Integer.class),
                null,
                row.text("author"),
                row.text("body"),
                row.text("code"),
                LabelledComment.Label.of(action),
                defect,
                labeller,
                row.jsonOrNull("decided_by", Attribution.class));
    }

    private static Labeller labellerOf(String rule) {
        if (rule.equals(Decision.AGENT_RULE)) {
            return Labeller.AGENT;
        }
        return rule.equals(BuiltInRule.PERSON.id()) ? Labeller.PERSON : Labeller.JUDGE;
    }
}
