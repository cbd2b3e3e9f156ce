from imagenet_wiki.cli import app

if __name__ == "__main__":
    app(prog_name="imagenet-wiki")
