package io.reviewloop.guard.policy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command's arguments, split into options and operands. */
record ParsedCommandArguments(List<String> options, List<Map.Entry<String, String>> values, List<String> operands) {
    /** {@code optionsWithValue} are the options that take the next argument as their value. */
    static ParsedCommandArguments parse(List<String> arguments, String... optionsWithValue) {
        var parsed = new ParsedCommandArguments(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Iterator<String> rest = arguments.iterator();
        while (rest.hasNext()) {
            String word = rest.next();
            if (word.equals("--")) {
                rest.forEachRemaining(parsed.operands::add);
            } else if (word.matches("(?s)--[\\w-]+=.*")) {
                String[] parts = word.split("=", 2);
                parsed.options.add(parts[0]);
                parsed.values.add(Map.entry(parts[0], parts[1]));
            } else if (word.startsWith("-")) {
                // In combined options such as -sSLo, only the last letter can take a value.
                Stream<String> letters = word.chars().skip(1).mapToObj(letter -> "-" + (char) letter);
                List<String> options = word.matches("-[A-Za-z]{2,}") ? letters.toList() : List.of(word);
                parsed.options.addAll(options);
                String last = options.get(options.size() - 1);
                if (List.of(optionsWithValue).contains(last) && rest.hasNext()) {
                    parsed.values.add(Map.entry(last, rest.next()));
                }
            } else {
                parsed.operands.add(word);
            }
        }
        return parsed;
    }

    boolean hasOption(String... names) {
        return Stream.of(names).anyMatch(options::contains);
    }

    List<String> valuesOf(String... names) {
        return values.stream()
                .filter(value -> List.of(names).contains(value.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    List<String> operandsFrom(int index) {
        return operands.stream().skip(index).toList();
    }
}
