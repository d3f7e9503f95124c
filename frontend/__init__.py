"""The page's templates, styles and scripts. They are served as they are."""
