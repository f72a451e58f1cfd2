/* This is not in package org.other; { */
package com.example;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Random;

/**
 * Usage: Members [spin MILLISECONDS | all | sort | forever]. With "all", it spends time below each
 * kind of member, whose ends are marked.
 */
public class Members {
    private static final int SHORT_MS = 60;
    static volatile long kept;

    static { // from static initialiser
        spin(SHORT_MS);
    } // to static initialiser

    private final long[] values = { // from field
        spin(SHORT_MS),
    }; // to field

    private long unused;

    Members( // from constructor
            int milliseconds) {
        this.values[0] += spin(milliseconds);
    } // to constructor

    static long spin(int milliseconds) {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long end = clock.getCurrentThreadCpuTime() + milliseconds * 1_000_000L;
        while (clock.getCurrentThreadCpuTime() < end) {
            for (int i = 1; i < 100_000; i++) kept += kept / i; // the hot line
        }
        return kept;
    }

    @SuppressWarnings({"unused", "}"}) // from awkward
    private static <T extends Comparable<T>> void awkward(
            T record,
            Class<?> type)
            throws Exception
    {
        // }
        int declaredOnly;

        String text = "}\"}" + '}' + '\'' + '"' + "\\"; /* }
    } */
        if (type == Members.class && record instanceof String) {
            spin(SHORT_MS);
}
        kept += text.length();
    } // to awkward

    static void nested() { // from nested
        Runnable lambda =
                () -> {
                    spin(SHORT_MS);
                };
        lambda.run();
        new Runnable() {
            @Override // from anonymous
            public void run() {
                spin(SHORT_MS);
            } // to anonymous
        }.run();
    } // to nested

    enum Kind {
        FIRST,
        SECOND;

        void run() { // from enum's method
            spin(SHORT_MS);
        } // to enum's method
    }

    public static void main(String[] arguments) throws Exception {
        String task = arguments.length > 0 ? arguments[0] : "spin";
        spin(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 100);
        if (task.equals("all")) {
            new Members(SHORT_MS);
            awkward("", Members.class);
            nested();
            Kind.FIRST.run();
            spin(200); // what runs just before the exit may go unnamed
        } else if (task.equals("sort")) {
            Arrays.sort(new Random(1).ints(2_000_000).toArray());
        } else if (task.equals("forever")) {
            System.out.println("ready");
            spin(Integer.MAX_VALUE);
        }
    }
}
