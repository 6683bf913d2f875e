package io.reviewloop.loop.rules;

import java.util.regex.Pattern;

/** Recognises a reply that turns a finding down. People also resolve a thread when they have fixed it. */
final class DeclineWording {
    private static final Pattern DECLINES = Pattern.compile(
            "(?i)\\b(?:no|nope|not|never|cannot|\\w+n['’]t|wontfix|intended|intentional(?:ly)?|deliberate(?:ly)?"
                    + "|on purpose|by design|false positive|fine|keep(?:ing)?|leav(?:e|ing)|prefer|unnecessary"
                    + "|out of scope|disagree|incorrect|declined?)\\b");

    /** Any of these outweighs the others, as in "Good catch, that was not intended". */
    private static final Pattern ACCEPTS = Pattern.compile(
            "(?i)\\b(?:done|fixed|fixing|addressed|applied|added|changed|updated|removed|renamed|moved|corrected"
                    + "|resolved|handled|catch|right|agreed?|oops|yes|now|no longer|any ?more|will(?! not)|\\w+['’]ll"
                    + "|later|follow-?up|duplicate|(?=[a-f]*\\d)[0-9a-f]{7,40})\\b");

    private DeclineWording() {}

    static boolean declines(String reply) {
        String ownWords = reply.replaceAll("(?m)^>.*|`[^`]*`", " ");
        return DECLINES.matcher(ownWords).find() && !ACCEPTS.matcher(ownWords).find();
    }
}
