import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/** Indexes a folder's titles.txt, and prints the numbers of the titles that each of queries.txt finds. */
class Search {
    public static void main(String[] args) throws Exception {
        var folder = Path.of(args[0]);
        var index = new ByteBuffersDirectory();
        try (var writer = new IndexWriter(index, new IndexWriterConfig(new StandardAnalyzer()))) {
            for (var title : Files.readAllLines(folder.resolve("titles.txt"))) {
                writer.addDocument(List.of(new TextField("title", title, Field.Store.NO)));
            }
        }
        var builder = new QueryBuilder(CustomAnalyzer.builder(folder)
            .withTokenizer("standard")
            .addTokenFilter("lowercase")
            .addTokenFilter("synonymGraph", "synonyms", "synonyms.txt", "ignoreCase", "true",
                "tokenizerFactory", "org.apache.lucene.analysis.standard.StandardTokenizerFactory")
            .build());
        builder.setAutoGenerateMultiTermSynonymsPhraseQuery(true);
        var searcher = new IndexSearcher(DirectoryReader.open(index));
        for (var text : Files.readAllLines(folder.resolve("queries.txt"))) {
            var query = text.startsWith("\"")
                ? builder.createPhraseQuery("title", text)
                : builder.createBooleanQuery("title", text, BooleanClause.Occur.MUST);
            var hits = searcher.search(query, 100).scoreDocs;
            System.out.println(Arrays.stream(hits).map(hit -> hit.doc).sorted().toList());
        }
    }
}
