package io.reviewloop.guard.policy;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.GuardPolicy;
import io.reviewloop.guard.GuardPolicy.Effect;
import io.reviewloop.guard.GuardPolicy.Rule;
import io.reviewloop.guard.Quarantine;
import io.reviewloop.guard.ToolCall;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.workspace.Glob;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/** Pure functions that decide whether the guard denies or holds a tool call. */
public final class GuardRules {

    public record Objection(Effect effect, String rule, String reason) {
        public GuardDenial toDenial(ToolCaller caller, ToolCall call, @Nullable Long loopId, UUID random, Instant now) {
            return new GuardDenial(
                    "g-" + random.toString().replace("-", "").substring(0, 12),
                    effect == Effect.HOLD ? GuardDenial.State.HELD : GuardDenial.State.DENIED,
                    rule,
                    reason,
                    call.tool(),
                    call.arguments(),
                    caller.worker(),
                    caller.repository(),
                    caller.workspace(),
                    loopId,
                    now,
                    null);
        }
    }

    private GuardRules() {}

    /** A quarantine comes first, and a denial comes before a hold, so that a grant can override neither. */
    public static Optional<Objection> decide(GuardPolicy policy, ToolCall call, @Nullable Quarantine quarantine) {
        if (quarantine != null && !isReadOnly(policy, call.tool())) {
            return Optional.of(new Objection(Effect.DENY, GuardPolicy.QUARANTINE, quarantine.explanation()));
        }
        return policy.rules().stream()
                .filter(rule -> applies(rule, policy, call))
                .min(Comparator.comparing(rule -> rule.effect() == Effect.HOLD))
                .map(rule -> new Objection(rule.effect(), rule.id(), rule.reason()));
    }

    public static boolean isReadOnly(GuardPolicy policy, String tool) {
        return matchesAny(policy.readOnlyTools(), tool);
    }

    private static boolean applies(Rule rule, GuardPolicy policy, ToolCall call) {
        return matchesAny(rule.tools(), call.tool())
                || rule.commands().stream()
                        .anyMatch(pattern -> call.commands().stream().anyMatch(words -> matchesCommand(pattern, words)))
                || call.paths().stream().anyMatch(path -> covers(rule.paths(), path) && !covers(rule.except(), path))
                || rule.detects().stream().anyMatch(hazard -> switch (hazard) {
                    case FORCE_PUSH -> call.pushes().stream().anyMatch(ToolCall.GitPush::forced);
                    case PROTECTED_PUSH -> call.pushes().stream().anyMatch(push -> isProtected(push.branch(), policy));
                    case OUTSIDE_WRITE ->
                        call.writes().stream()
                                .anyMatch(path -> ToolCall.isOutside(path) && !covers(rule.except(), path));
                });
    }

    private static boolean isProtected(String branch, GuardPolicy policy) {
        return branch.contains(ToolCall.GitPush.EVERY)
                ? !policy.protectedBranches().isEmpty()
                : matchesAny(policy.protectedBranches(), branch);
    }

    /** The program must be the pattern's first word. The other words follow in order, with anything between. */
    private static boolean matchesCommand(String pattern, List<String> words) {
        List<String> wanted = List.of(pattern.split("\\s+"));
        if (words.isEmpty() || !matches(wanted.get(0), words.get(0))) {
            return false;
        }
        int found = 1;
        for (String word : words.subList(1, words.size())) {
            if (found < wanted.size() && matches(wanted.get(found), word)) {
                found++;
            }
        }
        return found == wanted.size();
    }

    /** A pattern covers everything below it, and matches at any depth unless it starts at the root or at home. */
    private static boolean covers(List<String> patterns, String path) {
        return patterns.stream().anyMatch(pattern -> {
            String plain = lowerCase(pattern).replace('\\', '/').replaceAll("^\\./|/+$", "");
            return ToolCall.isOutside(pattern)
                    ? Glob.matches(plain + "/**", lowerCase(path))
                    : Glob.covers("**/" + plain, lowerCase(path).replaceFirst("^/", ""));
        });
    }

    private static boolean matchesAny(List<String> patterns, String text) {
        return patterns.stream().anyMatch(pattern -> matches(pattern, text));
    }

    private static boolean matches(String pattern, String text) {
        return PatternMatchUtils.simpleMatch(lowerCase(pattern), lowerCase(text));
    }

    /** Matching ignores case, because some file systems do. */
    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
