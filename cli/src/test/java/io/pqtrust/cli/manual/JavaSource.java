package io.pqtrust.cli.manual;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** A parsed Java file. Class files keep no Javadoc, so the descriptions have to come from the source. */
record JavaSource(CompilationUnitTree unit, Trees trees) {
    static JavaSource parse(Path file) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            var task = (JavacTask) compiler.getTask(null, files, null, null, null, files.getJavaFileObjects(file));
            return new JavaSource(task.parse().iterator().next(), Trees.instance(task));
        }
    }

    /** Every field, record component and parameter, in the file's order. */
    List<VariableTree> variables() {
        List<VariableTree> found = new ArrayList<>();
        new TreeScanner<Void, Void>() {
            @Override
            public Void visitVariable(VariableTree variable, Void unused) {
                found.add(variable);
                return null;
            }
        }.scan(unit, null);
        return found;
    }

    Tree parent(Tree tree) {
        return TreePath.getPath(unit, tree).getParentPath().getLeaf();
    }

    /** The Javadoc as one line of Markdown, or an empty text. */
    String comment(Tree tree) {
        return Objects.requireNonNullElse(trees.getDocComment(TreePath.getPath(unit, tree)), "")
                .replaceAll("\\s+", " ")
                .replaceAll("\\{@code ([^}]*)}", "`$1`")
                .strip();
    }

    Map<String, String> fieldComments() {
        Map<String, String> comments = new HashMap<>();
        variables().stream()
                .filter(field -> !comment(field).isEmpty())
                .forEach(field -> comments.put(field.getName().toString(), comment(field)));
        return comments;
    }
}
