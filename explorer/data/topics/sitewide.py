"""Which of a site's links say something about the topics of their pages."""

from scipy import sparse


def topical_links(links: sparse.csr_array) -> sparse.csr_array:
    return (links + links.T).tocsr()
