package io.reviewloop.guard;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command's arguments, sorted into options and operands. */
record Words(List<String> options, List<Map.Entry<String, String>> values, List<String> operands) {
    /** {@code valued} are the options that take the next word. */
    static Words of(List<String> arguments, String... valued) {
        var words = new Words(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Iterator<String> rest = arguments.iterator();
        while (rest.hasNext()) {
            String word = rest.next();
            if (word.equals("--")) {
                rest.forEachRemaining(words.operands::add);
            } else if (word.matches("(?s)--[\\w-]+=.*")) {
                String[] parts = word.split("=", 2);
                words.options.add(parts[0]);
                words.values.add(Map.entry(parts[0], parts[1]));
            } else if (word.startsWith("-")) {
                // In -sSLo, only the last letter can take a value.
                List<String> options = word.matches("-[A-Za-z]{2,}")
                        ? word.chars()
                                .skip(1)
                                .mapToObj(letter -> "-" + (char) letter)
                                .toList()
                        : List.of(word);
                words.options.addAll(options);
                String last = options.get(options.size() - 1);
                if (List.of(valued).contains(last) && rest.hasNext()) {
                    words.values.add(Map.entry(last, rest.next()));
                }
            } else {
                words.operands.add(word);
            }
        }
        return words;
    }

    boolean has(String... names) {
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
