package parlour;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.Timer;
import java.util.TimerTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The process that a Java bot runs in: {@code java parlour.Runner CLASS SIGNATURE [REQUESTS]}.
 *
 * <p>It speaks as core/bots/language.py describes. With a file of requests it just answers them,
 * for a debugger to watch. It keeps to Java 8, which some courses still use.
 */
public final class Runner {
    private static final int FRAMES = 20;
    private static final int TEXT_LIMIT = 4000;
    private static final Pattern SECONDS = Pattern.compile("\"seconds\": ([0-9.e+-]+)");
    private static final Pattern ARGUMENTS = Pattern.compile("\"arguments\": \"\\[([^\"]*)");
    private static final Pattern TOKEN = Pattern.compile("[\\[\\]]|'([^']*)'|-?[0-9]+");

    private final String className;
    private final String signature;
    private final PrintStream replies = System.out;
    private Method method;
    private Object bot;
    /** Given up after a crash, so that a bot which used all its memory gets a stack trace. */
    private byte[] spare = new byte[1 << 20];

    private Runner(String className, String signature) {
        this.className = className;
        this.signature = signature;
    }

    public static void main(String[] words) throws Throwable {
        Runner runner = new Runner(words[0], words[1]);
        if (words.length > 2) {
            runner.answerAll(Files.readAllLines(Paths.get(words[2])));
        } else {
            runner.serve();
        }
        System.exit(0); // The bot may have left threads running.
    }

    private void answerAll(List<String> requests) throws Throwable {
        load();
        for (String request : requests.subList(1, requests.size())) {
            System.out.println("It returned " + ask(request) + ".");
        }
    }

    private void serve() throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        PrintStream log = new PrintStream(new FileOutputStream(FileDescriptor.err), true, "UTF-8");
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(log);
        System.setErr(log);
        Timer timer = new Timer(true);
        for (String request; (request = requests.readLine()) != null; ) {
            TimerTask alarm = alarmFor(Thread.currentThread());
            timer.schedule(alarm, milliseconds(request));
            try {
                answer(request);
            } catch (Throwable error) {
                spare = null;
                reportCrash(error);
            } finally {
                alarm.cancel();
            }
        }
    }

    private void answer(String request) throws Throwable {
        if (method == null) {
            load();
            reply();
            return;
        }
        Object move = ask(request);
        if (move instanceof String) {
            reply("move", (String) move);
        } else {
            String inBrackets = Arrays.deepToString(new Object[] {move});
            reply("fault", "illegal", "what", inBrackets.substring(1, inBrackets.length() - 1));
        }
    }

    private void load() throws ReflectiveOperationException {
        Class<?> type = Class.forName(className);
        for (Method each : type.getDeclaredMethods()) {
            if (signature.matches(patternOf(each))) {
                method = each;
            }
        }
        if (method == null) {
            throw new NoSuchMethodException(
                    className + " needs " + signature + ", with just that name and those types");
        }
        method.setAccessible(true);
        if (!Modifier.isStatic(method.getModifiers())) {
            bot = instanceOf(type);
        }
    }

    private static Object instanceOf(Class<?> type) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0) {
                constructor.setAccessible(true);
                return constructor.newInstance();
            }
        }
        throw new NoSuchMethodException(type.getName() + " needs a constructor with no parameters");
    }

    /** Matches the signatures that have the method's name and its parameters' types. */
    private static String patternOf(Method method) {
        StringJoiner parameters = new StringJoiner(", ", "\\(", "\\)");
        for (Class<?> type : method.getParameterTypes()) {
            parameters.add(patternOf(type) + " \\w+");
        }
        return "String " + Pattern.quote(method.getName()) + parameters;
    }

    /** Any enum serves for a nested one, such as GameBoard.DollType, which a bot may declare. */
    private static String patternOf(Class<?> type) {
        if (type.isArray()) {
            return patternOf(type.getComponentType()) + "\\[\\]";
        }
        return type.isEnum() ? "\\w+\\.\\w+" : Pattern.quote(type.getSimpleName());
    }

    private Object ask(String request) throws ReflectiveOperationException {
        Matcher literal = ARGUMENTS.matcher(request);
        literal.find();
        Matcher tokens = TOKEN.matcher(literal.group(1));
        List<Object> arguments = new ArrayList<>();
        for (Class<?> type : method.getParameterTypes()) {
            tokens.find();
            arguments.add(read(tokens, type));
        }
        return method.invoke(bot, arguments.toArray());
    }

    /** Reads the value that starts at the current token. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    private static Object read(Matcher tokens, Class type) {
        if (type == int.class) {
            return Integer.valueOf(tokens.group());
        }
        if (!type.isArray()) {
            return type.isEnum() ? Enum.valueOf(type, tokens.group(1)) : tokens.group(1);
        }
        List<Object> items = new ArrayList<>();
        while (tokens.find() && !tokens.group().equals("]")) {
            items.add(read(tokens, type.getComponentType()));
        }
        Object array = Array.newInstance(type.getComponentType(), items.size());
        for (int index = 0; index < items.size(); index++) {
            Array.set(array, index, items.get(index));
        }
        return array;
    }

    private static long milliseconds(String request) {
        Matcher found = SECONDS.matcher(request);
        found.find();
        return Math.round(1000 * Double.parseDouble(found.group(1)));
    }

    private TimerTask alarmFor(Thread thinker) {
        return new TimerTask() {
            @Override
            public void run() {
                reply("fault", "timeout", "trace", "It was:\n" + botsOwn(thinker.getStackTrace()));
            }
        };
    }

    private void reportCrash(Throwable error) {
        boolean isWrapped =
                error instanceof InvocationTargetException
                        || error instanceof ExceptionInInitializerError;
        if (isWrapped && error.getCause() != null) {
            reportCrash(error.getCause());
        } else {
            String trace = error + "\n" + botsOwn(error.getStackTrace());
            reply("fault", "crash", "what", error.toString(), "trace", trace);
        }
    }

    private static String botsOwn(StackTraceElement[] frames) {
        StringBuilder lines = new StringBuilder();
        for (int depth = 0; depth < Math.min(FRAMES, frames.length); depth++) {
            if (!frames[depth].getClassName().matches("parlour\\..*|.*\\.reflect\\..*")) {
                lines.append("    at ").append(frames[depth]).append('\n');
            }
        }
        return lines.toString();
    }

    /** Takes names and values in turn. */
    private synchronized void reply(String... fields) {
        StringBuilder json = new StringBuilder("{");
        for (int index = 0; index < fields.length; index += 2) {
            json.append(index == 0 ? "" : ", ");
            json.append(quoted(fields[index])).append(": ").append(quoted(fields[index + 1]));
        }
        replies.println(json.append('}'));
        replies.flush();
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char each : text.substring(0, Math.min(TEXT_LIMIT, text.length())).toCharArray()) {
            if (each < ' ' || each > '~' || each == '"' || each == '\\') {
                json.append(String.format("\\u%04x", (int) each));
            } else {
                json.append(each);
            }
        }
        return json.append('"').toString();
    }
}
